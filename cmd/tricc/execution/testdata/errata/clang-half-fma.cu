// build: -march=sm_80 --device-headers=prelude
// run: 1.5 -> 3.75
#include <cuda_fp16.h>
extern "C" __global__ void k(float *in, float *out) { half x = *in; *out = __hfma(x, x, x); }
