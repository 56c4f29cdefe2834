// build: -march=sm_80
// run: 4 -> 5
__attribute__((device_kernel)) void k(int *in, int *out) { *out = *in + 1; }
