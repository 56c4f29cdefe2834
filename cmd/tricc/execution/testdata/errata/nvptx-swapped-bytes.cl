// build: -march=sm_80
// run: 0 0 0x04030201 0x08070605 -> 16 0 0x05060708 0x01020304
kernel void k(global ulong *in, global ulong *out) {
  uint signs = as_uint(as_char4(*(global uint *)in & 0xffffff) >> (char4)7);
  out[0] = clz((short)as_uint(as_uchar4(signs).wzyx));
  out[1] = __builtin_bswap64(in[1]);
}
