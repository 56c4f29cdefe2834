// build: -march=sm_80
// run: 5 -5 3 -> 0 3 0xfff88000 -1 0x80000000 0xfffffffd
kernel void k(global const int *in, global long *out) {
  out[0] = (long)(in[0] + 1) << 31;
  out[1] = (short)(in[1] * in[2]) << 15;
  out[2] = (long)(in[2] + 2) * INT_MIN;
}
