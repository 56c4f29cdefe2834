// build: -march=sm_80 -O0
// run: 0 -> 1.5
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
constant half scale = 1.5;
kernel void k(global const uint *in, global float *out) { *out = *(constant volatile half *)&scale; }
