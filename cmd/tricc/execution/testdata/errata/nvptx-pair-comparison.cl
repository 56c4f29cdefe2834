// build: -march=sm_80
// run: 0x00010005 0x00020003 -> 0xffff0000 0x0000ffff 0x0000ffff
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const short2 *in, global short2 *out) {
  out[0] = in[0] < in[1];
  out[1] = as_half2(in[0]) > as_half2(in[1]);
  out[2] = isgreater(as_half2(in[0]), as_half2(in[1]));
}
