// build: -mcpu=gfx90a
// releases: 23
// run: -0.0 nan -> 0
kernel void k(global const float2 *in, global float *out) {
  float2 v = in[get_global_id(0)];
  *out = fmax(fmin(1.0f, v.x), fmin(fmax(1.0f, v.x), v.y)) * 0.0f;
}
