// build: -mcpu=gfx942
// run: 0x80000000 -1 0x80 -> 0x80000000 0 128
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  ((global long *)out)[i] = (long)(int)in[i] / (int)in[i + 1];
  out[i + 2] = (char)in[i + 2] / (char)in[i + 1];
}
