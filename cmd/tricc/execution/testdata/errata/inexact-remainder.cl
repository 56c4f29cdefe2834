// build: -march=sm_80
// build: -mcpu=gfx942
// run: 4000000000 7 -> 3
kernel void k(global const uint *in, global uint *out) { out[0] = (int)__builtin_fmodf((float)in[0], (float)in[1]); }
