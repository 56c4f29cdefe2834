// releases: 19 22 23
// build: -mcpu=gfx942
// run: 0 0xbff00000 0 0x3ff08000 0x40003c00 -> 0x4000bc00
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *in, global half2 *out) {
  size_t i = get_global_id(0);
  double2 s = ((global double2 *)in)[i];
  out[i] = __builtin_elementwise_copysign(as_half2(in[4 + i]), __builtin_convertvector(s, half2));
}
