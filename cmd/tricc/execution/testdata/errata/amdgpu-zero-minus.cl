// build: -mcpu=gfx942
// run: 0.0 3.0 -> 0.0 0.0
kernel void k(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = (0.0f - in[i]) * in[i + 1];
  out[i + 1] = fma(in[i], -1.0f, 0.0f) * in[i + 1];
}
