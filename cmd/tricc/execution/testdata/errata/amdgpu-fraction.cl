// build: -mcpu=gfx942
// run: inf -> 0x3f7fffff
// run: 2.25 -> 0.25
kernel void k(global float *in, global float *out) {
  size_t i = get_global_id(0);
  float x = in[i], f = fmin(x - floor(x), 0x1.fffffep-1f);
  out[i] = isnan(x) ? x : f;
}
