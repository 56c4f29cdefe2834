// Votes, shuffles, matches and reductions of a warp. An SDK gets those that it lacks.
#pragma once

#include "lanes.h"

#ifdef __TRICC_PRELUDE__
static constexpr int warpSize = __TRICC_WARP_SIZE;
#endif

__TRICC_FALLBACK __tricc_mask __activemask() { return __tricc_in_warp(__tricc_active()); }
__TRICC_FALLBACK void __syncwarp(__tricc_mask __mask = -1) { __tricc_meet(__tricc_in_wave(__mask)); }

#define __TRICC_SHUFFLES(X) X(__shfl, __tricc_indexed, int) X(__shfl_up, __tricc_up, unsigned) X(__shfl_down, __tricc_down, unsigned) X(__shfl_xor, __tricc_butterfly, int)
#define __TRICC_SHUFFLE(name, kind, N) \
  __TRICC_GENERIC_FALLBACK __T name(__T __x, N __n, int __width = __TRICC_WARP_SIZE, __None...) { return __tricc_shuffle<kind>(-1, __x, __n, __width); }
__TRICC_SHUFFLES(__TRICC_SHUFFLE)

__TRICC_FALLBACK __tricc_mask __ballot(int __vote) { return __tricc_in_warp(__tricc_vote(__tricc_active(), __vote)); }
__TRICC_FALLBACK int __any(int __vote) { return __ballot<>(__vote) != 0; }
__TRICC_FALLBACK int __all(int __vote) { return __ballot<>(!__vote) == 0; }

// Some of HIP's SDKs have these as templates too.
#ifndef __TRICC_SDK_HAS_MASKS
#define __TRICC_SHUFFLE_AMONG(name, kind, N)                                                                                         \
  __TRICC_GENERIC_FALLBACK __T name##_sync(__tricc_mask __mask, __T __x, N __n, int __width = __TRICC_WARP_SIZE, __None...) { \
    return __tricc_shuffle<kind>(__mask, __x, __n, __width);                                                                         \
  }
__TRICC_SHUFFLES(__TRICC_SHUFFLE_AMONG)

__TRICC_FALLBACK __tricc_mask __ballot_sync(__tricc_mask __mask, int __vote) { return __tricc_in_warp(__tricc_vote(__tricc_in_wave(__mask), __vote)); }
__TRICC_FALLBACK int __any_sync(__tricc_mask __mask, int __vote) { return __ballot_sync<>(__mask, __vote) != 0; }
__TRICC_FALLBACK int __all_sync(__tricc_mask __mask, int __vote) { return __ballot_sync<>(__mask, !__vote) == 0; }

__TRICC_GENERIC_FALLBACK __tricc_mask __match_any_sync(__tricc_mask __mask, __T __x, __None...) {
  return __tricc_in_warp(__tricc_match(__tricc_in_wave(__mask), __x));
}
__TRICC_GENERIC_FALLBACK __tricc_mask __match_all_sync(__tricc_mask __mask, __T __x, int *__agree, __None...) {
  __tricc_mask __same = __match_any_sync(__mask, __x);
  *__agree = __same == __ballot_sync<>(__mask, true);
  return *__agree ? __same : 0;
}
__TRICC_GENERIC_FALLBACK __tricc_mask __match_any(__T __x, __None...) { return __match_any_sync(__activemask<>(), __x); }
__TRICC_GENERIC_FALLBACK __tricc_mask __match_all(__T __x, int *__agree, __None...) { return __match_all_sync(__activemask<>(), __x, __agree); }

// A mask that was written for CUDA would leave half of the wave out.
#if __TRICC_WARP_SIZE == 64
#define __TRICC_NARROW(name)                                                             \
  template <class __M, class... __V, class = char[__is_same(__M, unsigned) ? 1 : -1]>    \
  __device__ int name(__M, __V...) __attribute__((unavailable("a wave has 64 lanes, so the mask needs 64 bits, as in ~0ull")));
__TRICC_NARROW(__ballot_sync) __TRICC_NARROW(__any_sync) __TRICC_NARROW(__all_sync) __TRICC_NARROW(__match_any_sync) __TRICC_NARROW(__match_all_sync)
#endif
#endif

__TRICC_FALLBACK int __uni_sync(__tricc_mask __mask, int __vote) { return __all_sync(__mask, __vote) | !__any_sync(__mask, __vote); }

#ifndef __TRICC_SDK_HAS_REDUCTIONS
#ifndef __TRICC_NARROW
#define __TRICC_NARROW(name)
#endif
#define __TRICC_REDUCE(op, T) \
  __TRICC_FALLBACK T __reduce_##op##_sync(__tricc_mask __mask, T __x) { return __tricc_reduce_words<__tricc_##op>(__tricc_in_wave(__mask), __x); }
__TRICC_REDUCE(add, int) __TRICC_REDUCE(add, unsigned) __TRICC_REDUCE(and, unsigned) __TRICC_NARROW(__reduce_add_sync) __TRICC_NARROW(__reduce_and_sync)
__TRICC_REDUCE(min, int) __TRICC_REDUCE(min, unsigned) __TRICC_REDUCE(or, unsigned) __TRICC_NARROW(__reduce_min_sync) __TRICC_NARROW(__reduce_or_sync)
__TRICC_REDUCE(max, int) __TRICC_REDUCE(max, unsigned) __TRICC_REDUCE(xor, unsigned) __TRICC_NARROW(__reduce_max_sync) __TRICC_NARROW(__reduce_xor_sync)
#endif
