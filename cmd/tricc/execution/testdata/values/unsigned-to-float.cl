// build: -mcpu=gfx1100
// run: 0xf5f4 -> 245.0 0.0
// LLVM 23 puts flags of two kinds on this conversion, and reads them in one order only.
kernel void k(global const ushort2 *in, global float2 *out) { *out = convert_float2(in[get_global_id(0)] >> (ushort2)8); }
