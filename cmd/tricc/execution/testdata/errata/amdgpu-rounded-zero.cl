// build: -mcpu=gfx942
// run: -0.25 -2.5 -> -0.0 -3.0
kernel void k(global const float2 *in, global float2 *out) { *out = round(in[get_global_id(0)]); }
