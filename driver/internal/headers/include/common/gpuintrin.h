// Clang's <gpuintrin.h>. Before release 20 there is none, and for SPIR-V it calls what only shaders have: there it is made of OpenCL's functions.
#pragma once

#if !defined(__SPIRV__) && __has_include_next(<gpuintrin.h>)
#include_next <gpuintrin.h>
#ifdef __AMDGPU__
// Clang's own reaches the barrier before its stores have finished.
#define __gpu_sync_threads __tricc_sync_threads
static inline void __tricc_sync_threads(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#endif
#else

#include <tricc/kernel.h>

#define __gpu_kernel __attribute__((device_kernel, visibility("protected")))
#define __gpu_global __global
#define __gpu_local __local
#define __gpu_constant __constant
#define __gpu_generic
#ifdef __SPIRV__
#define __gpu_private __attribute__((address_space(0)))
#else
#define __gpu_private __attribute__((address_space(5)))
#endif

#define __GPU_X_DIM 0
#define __GPU_Y_DIM 1
#define __GPU_Z_DIM 2
#define __TRICC_GPU_INDEX(name, function)                                    \
  __TRICC_INLINE uint32_t __gpu_##name(int __dim) { return function(__dim); } \
  __TRICC_INLINE uint32_t __gpu_##name##_x(void) { return function(0); }     \
  __TRICC_INLINE uint32_t __gpu_##name##_y(void) { return function(1); }     \
  __TRICC_INLINE uint32_t __gpu_##name##_z(void) { return function(2); }
__TRICC_GPU_INDEX(num_blocks, get_num_groups)
__TRICC_GPU_INDEX(block_id, get_group_id)
__TRICC_GPU_INDEX(num_threads, get_local_size)
__TRICC_GPU_INDEX(thread_id, get_local_id)

typedef unsigned __tricc_votes __attribute__((ext_vector_type(4)));
__TRICC_BUILTIN __tricc_votes sub_group_ballot(int);
__TRICC_BUILTIN unsigned sub_group_shuffle(unsigned, unsigned __lane);
__TRICC_BUILTIN unsigned get_max_sub_group_size(void);

__TRICC_INLINE uint32_t __gpu_num_lanes(void) { return get_max_sub_group_size(); }
__TRICC_INLINE uint32_t __gpu_lane_id(void) { return get_sub_group_local_id(); }
__TRICC_INLINE uint64_t __gpu_ballot(uint64_t __mask, bool __x) {
  __tricc_votes __votes = sub_group_ballot(__x);
  return ((uint64_t)__votes.y << 32 | __votes.x) & __mask;
}
__TRICC_INLINE uint64_t __gpu_lane_mask(void) { return __gpu_ballot(UINT64_MAX, true); }
__TRICC_INLINE uint64_t __gpu_first_lane_id(uint64_t __mask) { return __builtin_ctzll(__mask); }
__TRICC_INLINE bool __gpu_is_first_in_lane(uint64_t __mask) { return __gpu_lane_id() == __gpu_first_lane_id(__mask); }
__TRICC_INLINE void __gpu_sync_threads(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
__TRICC_INLINE void __gpu_sync_lane(uint64_t __mask) { (void)__mask, sub_group_barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
__TRICC_INLINE void __gpu_thread_suspend(void) {}

// Folds the __x of the mask's lanes that `counts`, in order. `next` is an expression of __sum and __y.
#define __TRICC_GPU_FOLD(R, name, T, suffix, start, counts, next)       \
  __TRICC_INLINE R __gpu_##name##_##suffix(uint64_t __mask, T __x) {    \
    R __sum = start;                                                    \
    for (uint64_t __rest = __mask; __rest; __rest &= __rest - 1) {      \
      uint32_t __lane = __gpu_first_lane_id(__rest);                    \
      T __y = __tricc_lane_##suffix(__x, __lane);                       \
      if (counts) __sum = next;                                         \
    }                                                                   \
    return __sum;                                                       \
  }
#define __TRICC_GPU_LANES(T, suffix)                                                                                  \
  __TRICC_INLINE T __tricc_lane_##suffix(T __x, uint32_t __lane) {                                                    \
    union { T __whole; unsigned __words[sizeof(T) / 4]; } __u = {__x};                                                \
    for (unsigned __i = 0; __i < sizeof(T) / 4; __i++) __u.__words[__i] = sub_group_shuffle(__u.__words[__i], __lane); \
    return __u.__whole;                                                                                               \
  }                                                                                                                   \
  __TRICC_INLINE T __gpu_shuffle_idx_##suffix(uint64_t __mask, uint32_t __index, T __x, uint32_t __width) {           \
    return (void)__mask, __tricc_lane_##suffix(__x, (__gpu_lane_id() & -__width) + (__index & (__width - 1)));        \
  }                                                                                                                   \
  __TRICC_INLINE T __gpu_read_first_lane_##suffix(uint64_t __mask, T __x) { return __tricc_lane_##suffix(__x, __gpu_first_lane_id(__mask)); } \
  __TRICC_GPU_FOLD(T, lane_sum, T, suffix, 0, true, __sum + __y)                                                      \
  __TRICC_GPU_FOLD(T, lane_scan, T, suffix, 0, __lane <= __gpu_lane_id(), __sum + __y)
#define __TRICC_GPU_INTEGERS(T, suffix)                                                          \
  __TRICC_GPU_LANES(T, suffix)                                                                   \
  __TRICC_GPU_FOLD(uint64_t, match_any, T, suffix, 0, __y == __x, __sum | 1ull << __lane)        \
  __TRICC_GPU_FOLD(uint64_t, match_all, T, suffix, __mask, __y != __x, 0)
__TRICC_GPU_INTEGERS(uint32_t, u32)
__TRICC_GPU_INTEGERS(uint64_t, u64)
__TRICC_GPU_LANES(float, f32)
__TRICC_GPU_LANES(double, f64)

#endif
