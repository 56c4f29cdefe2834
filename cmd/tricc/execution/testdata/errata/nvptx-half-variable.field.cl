// build: -march=sm_80 -cl-std=CL3.0
// releases: 22 23
// run: 0 -> 2.5 3.0
// The optimiser gives each field a variable.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
static global struct { half scale; int count; } state = {2.5, 3};
kernel void k(global const uint *in, global float *out) {
  out[0] = state.scale, out[1] = state.count;
  state.scale += in[0], state.count += in[0];
}
