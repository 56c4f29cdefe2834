// releases: 15 19
// roots: cuda cuda-sdk
// build: -march=sm_80 --device-headers=sdk
// run: 4 -> 5
extern "C" __global__ void k(int *in, int *out) { *out = *in + 1; }
