// build: -march=sm_80
// run: 0 0x80000000 0x8000 -7 -> 0 0x80000000 0x80000000 0x8000 7 _
kernel void k(global const int *in, global uint *out) {
  *(global ulong *)out = abs(*(global const long *)in);
  out[2] = abs(in[1]), out[3] = abs((short)in[2]), out[4] = abs(in[3]);
}
