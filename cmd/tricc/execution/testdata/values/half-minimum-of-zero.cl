// build: -march=sm_80
// run: 0x806b806b 0x806b806b -> 0 0
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half4 *in, global half4 *out) { *out = fmin(convert_half4(convert_int4(*in)), (half4)0.25); }
