// Both CUDA and HIP.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

extern "C" __global__ void sum(const float2 *values, float *total) {
  __shared__ float tile[256];
  float2 value = values[blockIdx.x * blockDim.x + threadIdx.x];
  tile[threadIdx.x] = sqrtf(value.x) * expf(value.y);
  __syncthreads();
  atomicAdd(total, tile[blockDim.x - 1 - threadIdx.x]);
}
