// releases: 15 19
// build: -mcpu=gfx940 --rocm-path=/usr
// run: 40001 -70000 -> 0x78e2 0x78e3 0xfbff 0xfc00
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global int2 *in, global uint *out) {
  out[0] = as_ushort(convert_half_rtz(in->x));
  out[1] = as_ushort(convert_half_rtp((long)in->x));
  out[2] = as_ushort(convert_half2_rtp(*in).y);
  out[3] = as_ushort(convert_half2_rtn(convert_long2(*in)).y);
}
