// build: -march=sm_80
// run: 0 0x80000100 -> 0x7f800001 0 0x800001 0
kernel void k(global long *in, global long *out) {
  out[0] = (*in >> 40) & 0x7fffffff;
  out[1] = ((ulong)*in >> 40) & 0x7fffffff;
}
