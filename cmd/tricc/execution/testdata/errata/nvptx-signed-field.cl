// build: -march=sm_80
// run: 0x00fe0000 0 0 0x300 -> 1 0
// run: 0 0 0 0x300 -> 0 0
kernel void k(global uint4 *in, global long *out) {
  uint4 a = *in;
  *out = (char)((int)a.w >> 8 | 1) % ((char)convert_uint_sat(as_ushort2(a.x).y) ?: 1);
}
