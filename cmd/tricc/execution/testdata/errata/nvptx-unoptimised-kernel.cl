// build: -march=sm_80 -O0
// run: 7 -> 7
kernel void k(constant int *in, global int *out) { *out = *in; }
