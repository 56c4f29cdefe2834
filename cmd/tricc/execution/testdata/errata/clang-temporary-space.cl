// build: -mcpu=gfx942 -O0
// build: -march=sm_80 -O0
// build: --target=spirv64 -O0
// releases: 22 23
// run: 1 2 3 4 5 6 7 8 -> 6 5 2 1
kernel void k(global int4 *in, global int4 *out) { *out = __builtin_shufflevector(in[0], in[1], 0, 1, 4, 5).wzyx; }
