// build: -mcpu=gfx942
// run: 0x80000000 -> 0
// run: -2.0 -> -2.0
kernel void k(global const float *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = in[i] < 0 ? in[i] : 0;
}
