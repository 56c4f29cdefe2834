// build: -march=sm_80
// build: -mcpu=gfx942
// run: -2.5 -> -0.5 -2.0
// run: -inf -> 0x80000000 -inf
// run: nan -> nan nan
__attribute__((device_kernel)) void k(const float *in, float *out) { out[0] = __builtin_modff(in[0], out + 1); }
