// The limits of the narrow floats, and a shuffle that reads five bits of its distance.
// releases: 22
// build: -mcpu=gfx90a
// items: 32
// run: 33 -> 65504.0 0xff800000 0x38800000 0x3a800000 0x7f7f0000 0x3c000000 448.0 -57344.0 0.015625 1
#include <cuda/std/limits>
#include <cuda_fp8.h>
using cuda::std::numeric_limits;
static_assert(numeric_limits<half>::min_exponent == -13 && numeric_limits<half>::max_exponent10 == 4 && numeric_limits<nv_bfloat16>::min_exponent10 == -37, "");

extern "C" __global__ void k(int *in, float *out) {
  int next = __shfl_down_sync(~0u, threadIdx.x, *in);
  if (threadIdx.x != 0) return;
  out[0] = numeric_limits<half>::max(), out[1] = -numeric_limits<half>::infinity();
  out[2] = numeric_limits<half>::min(), out[3] = numeric_limits<half>::epsilon();
  out[4] = numeric_limits<nv_bfloat16>::max(), out[5] = numeric_limits<const nv_bfloat16>::epsilon();
  out[6] = (float)numeric_limits<__nv_fp8_e4m3>::max(), out[7] = (float)numeric_limits<__nv_fp8_e5m2>::lowest();
  out[8] = (float)numeric_limits<__nv_fp8_e4m3>::min(), out[9] = __int_as_float(next);
}
