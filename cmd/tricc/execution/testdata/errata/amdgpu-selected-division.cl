// build: -mcpu=gfx942 -O0
// build: -mcpu=gfx942
// run: 0x80000000 -1 0xcadff918 0xfffe -> 0x80000000 0 14 0x800000
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  ((global long *)out)[i] = (long)(int)in[i] / (int)in[i + 1];
  out[i + 2] = (in[i + 2] >> 8) % ((in[i + 3] & 15) + 1);
  out[i + 3] = ((int)in[i] >> 8) / ((int)in[i + 1] >> 8);
}
