// build: -mcpu=gfx942 --device-headers=prelude
// build: -mcpu=gfx942 --rocm-device-lib-path=$tools/rocm/lib/amdgcn/bitcode --device-headers=sdk
// build: -march=sm_80
// run: -> 1 1 1 1
#include <hip/hip_runtime.h>
extern "C" __global__ void k(int *, int *out) {
#if __HIP_ARCH_HAS_WARP_SHUFFLE__ && __HIP_ARCH_HAS_DOUBLES__ && __HIP_ARCH_HAS_GLOBAL_INT64_ATOMICS__ && !__HIP_ARCH_HAS_DYNAMIC_PARALLEL__
  out[0] = 1;
#endif
#if __AMDGCN_WAVEFRONT_SIZE == 64 && __AMDGCN_WAVEFRONT_SIZE__ == 64
  out[1] = warpSize == 64;
#else
  out[1] = warpSize == 32;
#endif
#if HIP_VERSION_MAJOR >= 5 && HIP_VERSION >= 50200000
  out[2] = 1;
#endif
#if defined(__HIP_PLATFORM_AMD__) == defined(__AMDGCN__) && defined(__HIP_PLATFORM_NVIDIA__) == (__CUDACC_VER_MAJOR__ >= 9)
  out[3] = 1;
#endif
}
