// releases: 19 22
// build: -mcpu=gfx942 --device-libs=libclc -DARCH=600
// build: -march=sm_80 -DARCH=800
// build: -march=sm_90a --cuda-path=$tools/cuda-sdk --device-headers=sdk -nogpulib -DARCH=900
// run: -> 1 1 1 1
#include <cuda_runtime.h>
extern "C" __global__ void k(int *, int *out) {
#if __CUDACC_VER_MAJOR__ >= 11 && defined(__CUDACC_VER_MINOR__) && defined(__CUDACC_VER_BUILD__)
  out[0] = 1;
#endif
#if CUDART_VERSION == 1000 * __CUDACC_VER_MAJOR__ + 10 * __CUDACC_VER_MINOR__ && CUDA_VERSION >= 11000
  out[1] = 1;
#endif
#if __CUDA_ARCH_LIST__ == ARCH && __CUDA_ARCH__ == ARCH && __CUDA_ARCH_SPECIFIC__ == (ARCH == 900 ? 900 : 0)
  out[2] = 1;
#endif
#if defined(__NVCC__) && defined(__CUDACC__) && !defined(__HIPCC__)
  out[3] = 1;
#endif
}
