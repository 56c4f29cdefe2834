// releases: 19 22 23
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// run: -0.5 0.5 -> 0.25
kernel void k(global float2 *in, global float *out) {
  size_t i = get_global_id(0);
  float x = in[i].x * in[i].y;
  out[i] = fmin(fmax(fmax(x, fabs(x)), 0.0f), 1.0f);
}
