// build: -march=sm_80
// run: 0x40003c00 0x4200 -> 0xc600c000 0xaaaaca00
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global const half3 *restrict in, global half *restrict out) {
  half3 x = *in;
  vstore3(-(fma(x, x, (half3)-0.0h) + x), 0, out);
}
