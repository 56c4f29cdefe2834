// build: -march=sm_80
// releases: 22 23
// run: 0x80000000 -> 0
constant float limits[2] = {0, 3};
kernel void k(global const float *in, global float *out) { *out = *in < limits[0] ? *in : limits[0]; }
