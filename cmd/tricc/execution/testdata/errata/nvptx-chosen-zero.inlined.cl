// build: -march=sm_80
// releases: 22 23
// run: 0x80000000 -> 0
float smaller(float a, float b) { return a < b ? a : b; }
kernel void k(global const float *in, global float *out) { *out = smaller(*in, 0); }
