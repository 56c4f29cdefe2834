// What a kernel promises about its launches. The arguments may hold commas of templates, so no macro splits them.
#pragma once

constexpr __host__ __device__ int __tricc_bound(int __which, int __threads = 0, int __resident = 0, int __cluster = 0) {
  return __which == 0 ? __threads : __which == 1 ? __resident : __cluster;
}

// A bound of 0 is none. The second counts blocks on NVIDIA and waves in HIP, so CUDA's says nothing to AMD.
#undef __launch_bounds__
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 900 && __clang_major__ >= 18
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#elif defined(__NVPTX__)
#define __launch_bounds__(...) __attribute__((launch_bounds(__tricc_bound(0, __VA_ARGS__), __tricc_bound(1, __VA_ARGS__))))
#elif defined(__SPIRV__)
#define __launch_bounds__(...)
#else
#define __TRICC_MOST_THREADS(...) amdgpu_flat_work_group_size(1, __tricc_bound(0, __VA_ARGS__) ? __tricc_bound(0, __VA_ARGS__) : 1024)
#ifdef __HIP__
#define __launch_bounds__(...) __attribute__((__TRICC_MOST_THREADS(__VA_ARGS__), amdgpu_waves_per_eu(__tricc_bound(1, __VA_ARGS__))))
#else
#define __launch_bounds__(...) __attribute__((__TRICC_MOST_THREADS(__VA_ARGS__)))
#endif
#endif

// Clang has no attribute for it, so the pass register-limits reads this one. AMD's registers are no measure of NVIDIA's.
#undef __maxnreg__
#ifdef __NVPTX__
#define __maxnreg__(...) __attribute__((annotate("tricc.maxnreg", (int)(__VA_ARGS__))))
#else
#define __maxnreg__(...)
#endif
