// Only lane 0 has values, as nvcc allows. The others must not run its code.
// releases: 22
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// build: -mcpu=gfx942 --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode --device-headers=sdk -x hip
// build: -march=sm_80
// build: -march=sm_80 --cuda-path=$tools/cuda-sdk --device-headers=sdk -nogpulib -DNO_LIBRARY
// items: 32
// run: 0 0 0 0 -> 1 1 1 1 0
#ifdef __HIP__
#include <hip/hip_runtime.h>
#define __shfl_sync(mask, ...) __shfl(__VA_ARGS__)
#define __any_sync(mask, vote) __any(vote)
#elif defined(NO_LIBRARY)
#define sinhf
#endif
__device__ __attribute__((noinline)) int twice(int x) { return 2 * x; }
extern "C" __global__ void k(int *counters, int *out) {
  int vote, plain, pair[2];
  float angle;
  bool has = threadIdx.x == 0;
  if (has) vote = atomicAdd(&counters[0], 1);
  vote = __any_sync(~0u, vote);
  if (has) plain = atomicAdd(&counters[1], 1);
  plain = __shfl_sync(~0u, twice(plain), 0);
  if (has) angle = atomicAdd(&counters[2], 1);
  angle = __shfl_sync(~0u, sinhf(angle), 0);
  if (has) pair[1] = atomicAdd(&counters[3], 1);
  pair[0] = __shfl_sync(~0u, pair[1], 0);
  __syncthreads();
  if (threadIdx.x < 4) out[threadIdx.x] = counters[threadIdx.x];
  if (threadIdx.x == 31) out[4] = plain + angle + pair[0] + (vote > 1);
}
