// build: -march=sm_80
// run: 0x40003c00 0x44004200 0x46004500 0x48004700 0x4880 -> 1.0 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 _ _ _ _ _ _ 0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half16 *in, global float16 *out) { *out = __builtin_convertvector(*in, float16); }
