// The user's function has the name of the one that stands in for the built-in.
// build: -march=sm_80
// run: 1e6 -> -3499
float sin(float x) { return __builtin_sinf(x); }
extern "C" __attribute__((device_kernel)) void k(const float *in, int *out) { out[0] = 1e4f * sin(in[0]); }
