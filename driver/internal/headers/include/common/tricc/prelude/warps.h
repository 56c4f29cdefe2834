// Votes and shuffles. CUDA's sources count on 32 lanes, so for them a wave of 64 is two warps.
#pragma once

#ifdef __TRICC_HIP__
static constexpr int warpSize = __TRICC_WAVE_SIZE__;
typedef unsigned long long __tricc_mask;
#else
static constexpr int warpSize = 32;
typedef unsigned __tricc_mask;
#endif

#ifdef __NVPTX__
__TRICC_INLINE int __tricc_lane() { return __nvvm_read_ptx_sreg_laneid(); }
__TRICC_INLINE __tricc_mask __activemask() {
  unsigned __mask;
  __asm__ volatile("activemask.b32 %0; // tricc" : "=r"(__mask));
  return __mask;
}
__TRICC_INLINE __tricc_mask __ballot_sync(__tricc_mask __mask, int __vote) { return __nvvm_vote_ballot_sync(__mask, __vote); }
__TRICC_INLINE void __syncwarp(__tricc_mask __mask = -1) { __nvvm_bar_warp_sync(__mask); }
#else
// The lane is that of the wave, whose first lanes may be another warp's.
#if __TRICC_WAVE_SIZE__ == 64
__device__ unsigned long long __tricc_ballot(bool) __asm__("llvm.amdgcn.ballot.i64");
__TRICC_INLINE int __tricc_lane() { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
#else
__device__ unsigned __tricc_ballot(bool) __asm__("llvm.amdgcn.ballot.i32");
__TRICC_INLINE int __tricc_lane() { return __builtin_amdgcn_mbcnt_lo(~0u, 0); }
#endif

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
__TRICC_INLINE __tricc_mask __ballot_sync(__tricc_mask __mask, int __vote) {
  return __tricc_ballot(__vote) >> (__tricc_lane() & -warpSize) & __mask;
}
__TRICC_INLINE __tricc_mask __activemask() { return __ballot_sync(-1, true); }
__TRICC_INLINE void __syncwarp(__tricc_mask = -1) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}
#endif

__TRICC_INLINE int __any_sync(__tricc_mask __mask, int __vote) { return __ballot_sync(__mask, __vote) != 0; }
__TRICC_INLINE int __all_sync(__tricc_mask __mask, int __vote) { return __ballot_sync(__mask, !__vote) == 0; }
__TRICC_INLINE __tricc_mask __ballot(int __vote) { return __ballot_sync(__activemask(), __vote); }
__TRICC_INLINE int __any(int __vote) { return __any_sync(__activemask(), __vote); }
__TRICC_INLINE int __all(int __vote) { return __all_sync(__activemask(), __vote); }

#ifdef __TRICC_HIP__
__TRICC_INLINE unsigned __lane_id() { return __tricc_lane(); }

// A mask that was written for CUDA would leave half of the wave out of a vote.
#if __TRICC_WAVE_SIZE__ == 64
#define __TRICC_NARROW(name)                                                    \
  template <class __M, class __V, class = char[__is_same(__M, unsigned) ? 1 : -1]> \
  __device__ int name(__M, __V) __attribute__((unavailable("a wave has 64 lanes, so the mask needs 64 bits, as in ~0ull")));
__TRICC_NARROW(__ballot_sync) __TRICC_NARROW(__any_sync) __TRICC_NARROW(__all_sync)
#endif
#endif

// A warp is split into segments of __width lanes. NVIDIA has an instruction for each shuffle. For
// AMD, `source` is an expression of __n, the lane __self and its place __at in its segment.
#ifdef __NVPTX__
#define __TRICC_SHUFFLE_WORD(mode, bound, source) __word = __nvvm_shfl_sync_##mode##_i32(__mask, __word, __n, (warpSize - __width) << 8 | bound);
#else
#define __TRICC_SHUFFLE_WORD(mode, bound, source)            \
  int __self = __tricc_lane(), __at = __self & (__width - 1); \
  __word = __tricc_read_lane(__word, source);
#endif

#define __TRICC_SHUFFLE(name, N, ...)                                                                              \
  template <class __T> __TRICC_INLINE __T name##_sync(__tricc_mask __mask, __T __x, N __n, int __width = warpSize) { \
    int __words[(sizeof __x + 3) / 4] = {};                                                                        \
    __builtin_memcpy(__words, &__x, sizeof __x);                                                                   \
    _Pragma("unroll") for (int &__word : __words) { __TRICC_SHUFFLE_WORD(__VA_ARGS__) }                            \
    __builtin_memcpy(&__x, __words, sizeof __x);                                                                   \
    return __x;                                                                                                    \
  }                                                                                                                \
  template <class __T> __TRICC_INLINE __T name(__T __x, N __n, int __width = warpSize) {                           \
    return name##_sync(-1, __x, __n, __width);                                                                     \
  }
__TRICC_SHUFFLE(__shfl, int, idx, 31, __self - __at + (__n & (__width - 1)))
__TRICC_SHUFFLE(__shfl_up, unsigned, up, 0, __n <= __at ? __self - __n : __self)
__TRICC_SHUFFLE(__shfl_down, unsigned, down, 31, __n < __width - __at ? __self + __n : __self)
// This one may read an earlier segment, but no later one.
__TRICC_SHUFFLE(__shfl_xor, int, bfly, 31, (__self ^ (__n & (warpSize - 1))) < __self - __at + __width ? __self ^ (__n & (warpSize - 1)) : __self)
