// build: -march=sm_80
// run: 0x80000000 -> 0xff800000
kernel void k(global int *in, global int *out) { *out = (int)abs_diff(0, *in) >> 8; }
