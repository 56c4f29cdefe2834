// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// releases: 19 22 23
// run: 1.0 1.0 1.0 1.0 1.0 1.0 1.0 nan -> 1.0 1.0 1.0 1.0 1.0 1.0 1.0 -0.5
kernel void k(global const float8 *in, global float8 *out) {
  float8 v = fmin(fmax(in[get_global_id(0)], (float8)0.5f), (float8)255.0f);
  v.s7 = -v.s7;
  *out = v;
}
