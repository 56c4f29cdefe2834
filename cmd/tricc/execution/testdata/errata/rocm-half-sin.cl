// releases: 19
// build: -mcpu=gfx940 --rocm-path=/usr
// run: 0x49d83c0d -> 0x3ac9 0xba293ac9
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global half2 *in, global uint *out) { out[0] = as_ushort(sin(in->x)), out[1] = as_uint(sin(*in)); }
