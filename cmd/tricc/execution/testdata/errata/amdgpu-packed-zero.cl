// build: -mcpu=gfx942
// run: 0x3c00 -> 0x80003c00
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const half *in, global half2 *out) { *out = (half2)(in[get_global_id(0)], (half)-0.0f); }
