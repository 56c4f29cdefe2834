// build: -mcpu=gfx90a
// run: 0 0 0x3c000000 0xbc000000 -> 0 _ 0x3c000000 0x80000000
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global const uint *in, global uint *out) {
  float x = as_float(in[0]);
  half4 v = as_half4(vload2(1, in)), zeros = -0.0h;
  out[0] = as_uint(x < 0 ? -0.0f : x);
  vstore2(as_uint2(v < zeros ? zeros : v), 1, out);
}
