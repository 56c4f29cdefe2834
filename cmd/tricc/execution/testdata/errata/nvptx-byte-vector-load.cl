// build: -march=sm_80
// run: 0x04030201 0x08070605 0x0c0b0a09 0x100f0e0d 0x14131211 -> 0x05040302 _ _ 0x11100f0e 0x06050403 _ _ 0x1211100f 0x07060504 _ _ 0x13121110
kernel void k(global const uchar *in, global uchar16 *out) {
  global const uchar *p = in + in[0];
  uchar16 gathered = (uchar16)(p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11], p[12], p[13], p[14], p[15]), copied;
  __builtin_memcpy(&copied, p + 2, sizeof copied);
  out[0] = gathered, out[1] = vload16(0, p + 1), out[2] = copied;
}
