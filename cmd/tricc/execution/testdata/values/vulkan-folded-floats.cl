// Mesa would fold each conversion with the one back, and a quotient with a zero. A double goes to a half in one rounding.
// build: --target=spirv32-unknown-vulkan1.1 -cl-std=CL3.0
// releases: 22
// run: -0.5 1e10 0 0x58dda7f1 -> 0 0x7f800000 0 0x7ff00000 0x7f800000 0xff800000 0x80000000
// run: -2.5 1.0001 1 0x3ff00200 -> -2.0 1.0 0 0x3ff00200 0x3f802000 0xff800000 0x80000000
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global const float *in, global float *out) {
  double wide = ((global const double *)in)[1];
  out[0] = (int)in[0];
  out[1] = (half)in[1];
  ((global double *)out)[1] = (float)wide;
  out[4] = (half)wide;
  out[5] = in[0] / 0.0f;
  out[6] = 0.0f / in[0];
}
