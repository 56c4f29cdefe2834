// What the lanes of one of the hardware's waves do together. Warps and cooperative groups are built on it.
// A mask names the lanes that take part, and is the same in all of them.
#pragma once

#include "../dialect.h"

#if __TRICC_WAVE_SIZE__ == 64
typedef unsigned long long __tricc_wave_mask;
#else
typedef unsigned __tricc_wave_mask;
#endif

// CUDA's sources count on 32 lanes, so for them a wave of 64 is two warps.
#if defined(__TRICC_HIP__) || defined(__HIP__)
#define __TRICC_WARP_SIZE __TRICC_WAVE_SIZE__
typedef unsigned long long __tricc_mask;
#else
#define __TRICC_WARP_SIZE 32
typedef unsigned __tricc_mask;
#endif

#ifdef __NVPTX__
__TRICC_INLINE int __tricc_lane() { return __nvvm_read_ptx_sreg_laneid(); }
__TRICC_INLINE __tricc_wave_mask __tricc_vote(__tricc_wave_mask __mask, bool __vote) { return __nvvm_vote_ballot_sync(__mask, __vote); }
__TRICC_INLINE __tricc_wave_mask __tricc_active() {
  unsigned __mask;
  __asm__ volatile("activemask.b32 %0; // tricc" : "=r"(__mask));
  return __mask;
}
__TRICC_INLINE void __tricc_meet(__tricc_wave_mask __mask) { __nvvm_bar_warp_sync(__mask); }
#elif defined(__SPIRV__)
__TRICC_INLINE int __tricc_lane() { return __tricc_linear_id() % __TRICC_WAVE_SIZE__; }
__TRICC_INLINE __tricc_wave_mask __tricc_vote(__tricc_wave_mask __mask, bool __vote) { return __tricc_ballot(__vote).x & __mask; }
__TRICC_INLINE __tricc_wave_mask __tricc_active() { return __tricc_vote(-1, true); }
__TRICC_INLINE void __tricc_meet(__tricc_wave_mask) { __tricc_sub_group_barrier(__TRICC_ALL_MEMORY); }
#else
#if __TRICC_WAVE_SIZE__ == 64
__device__ unsigned long long __tricc_ballot(bool) __asm__("llvm.amdgcn.ballot.i64");
__TRICC_INLINE int __tricc_lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
#else
__device__ unsigned __tricc_ballot(bool) __asm__("llvm.amdgcn.ballot.i32");
__TRICC_INLINE int __tricc_lane() { return __builtin_amdgcn_mbcnt_lo(~0u, 0); }
#endif
__TRICC_INLINE __tricc_wave_mask __tricc_vote(__tricc_wave_mask __mask, bool __vote) {
#if __clang_major__ < 17 // which takes two ballots of one value for the same, whichever lanes come to each
  __attribute__((nomerge)) {
    int __word = __vote;
    __asm__ volatile("" : "+v"(__word));
    return __tricc_ballot(__word) & __mask;
  }
#else
  return __tricc_ballot(__vote) & __mask;
#endif
}
__TRICC_INLINE __tricc_wave_mask __tricc_active() { return __tricc_vote(-1, true); }
__TRICC_INLINE void __tricc_meet(__tricc_wave_mask) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

__TRICC_INLINE int __tricc_read_lane(int __word, int __lane) {
#if defined(__GFX8__) || defined(__GFX9__) || __TRICC_WAVE_SIZE__ == 32
  return __builtin_amdgcn_ds_bpermute(__lane * sizeof __word, __word);
#else
  // ds_bpermute is absent before gfx8, and from gfx10 reaches only 32 lanes.
  int __found = __word;
  for (int __source = 0; __source < 64; __source++) {
    int __offered = __builtin_amdgcn_readlane(__word, __source);
    __found = __source == __lane ? __offered : __found;
  }
  return __found;
#endif
}
#endif

// The first lane of the caller's warp, and a mask of that warp as one of the wave, and back.
__TRICC_INLINE int __tricc_warp_start() { return __TRICC_WARP_SIZE < __TRICC_WAVE_SIZE__ ? __tricc_lane() & -__TRICC_WARP_SIZE : 0; }
__TRICC_INLINE __tricc_wave_mask __tricc_in_wave(__tricc_mask __mask) { return (__tricc_wave_mask)__mask << __tricc_warp_start(); }
__TRICC_INLINE __tricc_mask __tricc_in_warp(__tricc_wave_mask __mask) { return __mask >> __tricc_warp_start(); }

__TRICC_INLINE __tricc_wave_mask __tricc_lanes_below() { return ((__tricc_wave_mask)1 << __tricc_lane()) - 1; }
__TRICC_INLINE int __tricc_count_lanes(__tricc_wave_mask __mask) { return __builtin_popcountll(__mask); }
// It is -1 if there is none.
__TRICC_INLINE int __tricc_last_lane(__tricc_wave_mask __mask) { return __mask ? 63 - __builtin_clzll(__mask) : -1; }
// The place of the set bit that has __n others below it, or -1.
template <class __M> __TRICC_INLINE int __tricc_nth_bit(__M __mask, unsigned __n) {
  int __at = 0;
  for (int __step = 4 * sizeof __mask; __step; __step /= 2)
    if ((unsigned)__builtin_popcountll(__mask & (((__M)1 << (__at + __step)) - 1)) <= __n) __at += __step;
  return __n < (unsigned)__builtin_popcountll(__mask) ? __at : -1;
}

// A shuffle splits the wave into segments of __width lanes. A lane whose source is beyond its segment keeps its own
// value, except that a butterfly may read an earlier segment.
enum __tricc_shuffle_kind { __tricc_indexed, __tricc_up, __tricc_down, __tricc_butterfly };
template <__tricc_shuffle_kind __kind, class __T>
__TRICC_INLINE __T __tricc_shuffle(__tricc_wave_mask __mask, __T __x, unsigned __n, int __width = __TRICC_WAVE_SIZE__) {
#ifdef __NVPTX__
  int __bounds = (32 - __width) << 8 | (__kind == __tricc_up ? 0 : 31);
#else
#if !defined(__TRICC_HIP__) && !defined(__HIP__)
  __n &= (__width - 1) | 31; // NVIDIA's instruction reads no more
#endif
  unsigned __self = __tricc_lane(), __at = __self & (__width - 1), __mirror = __self ^ (__n & ((__width - 1) | (__TRICC_WARP_SIZE - 1)));
  int __source = __kind == __tricc_indexed ? __self - __at + (__n & (__width - 1))
                 : __kind == __tricc_up    ? (__n <= __at ? __self - __n : __self)
                 : __kind == __tricc_down  ? (__n < __width - __at ? __self + __n : __self)
                                           : (__mirror < __self - __at + __width ? __mirror : __self);
#endif
  int __words[(sizeof __x + 3) / 4] = {};
  __builtin_memcpy(__words, __builtin_addressof(__x), sizeof __x);
#ifdef __SPIRV__ // where each turn of a loop would cost emulated warps a round
  if constexpr (sizeof __words <= 8) {
    __words[0] = __tricc_read_lane(__words[0], __source);
    if constexpr (sizeof __words == 8) __words[1] = __tricc_read_lane(__words[1], __source);
  } else
#endif
#pragma unroll
  for (int &__word : __words)
#ifdef __NVPTX__
    __word = __kind == __tricc_indexed ? __nvvm_shfl_sync_idx_i32(__mask, __word, __n, __bounds)
             : __kind == __tricc_up    ? __nvvm_shfl_sync_up_i32(__mask, __word, __n, __bounds)
             : __kind == __tricc_down  ? __nvvm_shfl_sync_down_i32(__mask, __word, __n, __bounds)
                                       : __nvvm_shfl_sync_bfly_i32(__mask, __word, __n, __bounds);
#else
    __word = __tricc_read_lane(__word, __source);
#endif
  __builtin_memcpy((void *)__builtin_addressof(__x), __words, sizeof __x);
  return __x;
}

// The lanes whose value has the same bits.
template <class __T> __TRICC_INLINE __tricc_wave_mask __tricc_match(__tricc_wave_mask __mask, __T __x) {
  unsigned __words[(sizeof __x + 3) / 4] = {};
  __builtin_memcpy(__words, __builtin_addressof(__x), sizeof __x);
  __tricc_wave_mask __same = __tricc_vote(__mask, true);
#pragma unroll
  for (unsigned __word : __words)
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 700
    __same &= __nvvm_match_any_sync_i32(__mask, __word);
#else
    // All lanes take the same steps, so no vote depends on where the compiler lets them part and meet.
    for (unsigned __bit = 1; __bit; __bit *= 2) __same &= __tricc_vote(__mask, __word & __bit) ^ (__word & __bit ? 0 : __mask);
#endif
  return __same;
}

// An inclusive scan. As in CUDA's SDK, the earlier lanes are the second operand.
// Each lane knows the one before those that it has summed, and so doubles them with each step.
template <class __T, class __F> __TRICC_INLINE __T __tricc_scan(__tricc_wave_mask __mask, __T __x, __F &&__op) {
  int __before = __tricc_last_lane(__mask & __tricc_lanes_below());
  for (int __summed = 1; __summed < __tricc_count_lanes(__mask); __summed *= 2) {
    int __source = __before < 0 ? __tricc_lane() : __before;
    __T __earlier = __tricc_shuffle<__tricc_indexed>(__mask, __x, __source);
    if (__before >= 0) __x = __op(__x, __earlier);
    __before = __tricc_shuffle<__tricc_indexed>(__mask, __before, __source);
  }
  return __x;
}

template <class __T, class __F> __TRICC_INLINE __T __tricc_reduce(__tricc_wave_mask __mask, __T __x, __F &&__op) {
  return __tricc_shuffle<__tricc_indexed>(__mask, __tricc_scan(__mask, __x, __op), __tricc_last_lane(__mask));
}

// The quicker way, for whole segments.
template <int __width, class __T, class __F> __TRICC_INLINE __T __tricc_reduce_segment(__tricc_wave_mask __mask, __T __x, __F &&__op) {
#pragma unroll
  for (int __step = __width / 2; __step; __step /= 2) __x = __op(__x, __tricc_shuffle<__tricc_butterfly>(__mask, __x, __step));
  return __x;
}

// The reductions that NVIDIA has as instructions, of int and unsigned.
enum __tricc_operation { __tricc_add, __tricc_min, __tricc_max, __tricc_and, __tricc_or, __tricc_xor };
template <__tricc_operation __op, class __T> __TRICC_INLINE __T __tricc_reduce_words(__tricc_wave_mask __mask, __T __x) {
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 800
  switch (__op) {
  case __tricc_add: return __nvvm_redux_sync_add(__x, __mask);
  case __tricc_min: return (__T)-1 < 0 ? __nvvm_redux_sync_min(__x, __mask) : __nvvm_redux_sync_umin(__x, __mask);
  case __tricc_max: return (__T)-1 < 0 ? __nvvm_redux_sync_max(__x, __mask) : __nvvm_redux_sync_umax(__x, __mask);
  case __tricc_and: return __nvvm_redux_sync_and(__x, __mask);
  case __tricc_or: return __nvvm_redux_sync_or(__x, __mask);
  default: return __nvvm_redux_sync_xor(__x, __mask);
  }
#else
  auto __combine = [](__T __a, __T __b) -> __T {
    return __op == __tricc_add   ? (unsigned)__a + __b
           : __op == __tricc_min ? (__b < __a ? __b : __a)
           : __op == __tricc_max ? (__b > __a ? __b : __a)
           : __op == __tricc_and ? __a & __b
           : __op == __tricc_or  ? __a | __b
                                 : __a ^ __b;
  };
  // The mask may name lanes that have returned.
  __tricc_wave_mask __present = __tricc_vote(__mask, true);
  return __present == __tricc_in_wave(-1)
             ? __tricc_reduce_segment<__TRICC_WARP_SIZE>(__present, __x, __combine)
             : __tricc_reduce(__present, __x, __combine);
#endif
}
