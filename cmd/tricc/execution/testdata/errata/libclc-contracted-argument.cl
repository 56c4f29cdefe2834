// releases: 22 23
// build: -mcpu=gfx942 --device-libs=libclc
// build: -march=sm_80
// run: 0x3f800001 0x3f800001 0x3f800002 0 1 0x3ff00000 1 0x3ff00000 2 0x3ff00000 -> 0 0
#pragma OPENCL FP_CONTRACT OFF
kernel void k(global const float *in, global float *out) {
  global const double *wide = (global const double *)(in + 4);
  out[0] = fma(-in[0] * in[1], 1.0f, in[2]);
  out[1] = fma(-wide[0] * wide[1], 1.0, wide[2]);
}
