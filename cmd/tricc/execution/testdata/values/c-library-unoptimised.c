// build: -mcpu=gfx942 -O0
// build: -march=sm_80 -O0
// run: 7.0 4.0 -> -1.0
int A7; // ptxas has a variable of this name
__attribute__((device_kernel)) void k(float *in, float *out) { *out = __builtin_remainderf(in[0], in[1]) + A7++; }
