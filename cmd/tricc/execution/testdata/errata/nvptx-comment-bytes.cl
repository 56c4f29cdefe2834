// build: -march=sm_80 -g
// run: 3 -> 4
#line 1 "José/größe.cl"
kernel void k(global int *in, global int *out) { *out = *in + 1; }
