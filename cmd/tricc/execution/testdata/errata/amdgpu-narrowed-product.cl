// build: -mcpu=gfx942
// run: -1.0 0 -> 0x8000
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global float *in, global uint *out) {
  size_t i = get_global_id(0);
  out[i] = as_ushort((half)(in[2 * i] * in[2 * i + 1]));
}
