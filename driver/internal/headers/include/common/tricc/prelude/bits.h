// Fields of bits, averages, and dot products of small integers. An SDK gets those that it lacks.
#pragma once

#include "lanes.h"

__TRICC_FALLBACK int __rhadd(int __x, int __y) { return ((long long)__x + __y + 1) >> 1; }
__TRICC_FALLBACK unsigned __uhadd(unsigned __x, unsigned __y) { return ((unsigned long long)__x + __y) >> 1; }
__TRICC_FALLBACK unsigned __urhadd(unsigned __x, unsigned __y) { return ((unsigned long long)__x + __y + 1) >> 1; }

__TRICC_FALLBACK unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __n) { return __n < 32 ? __funnelshift_l(__low, __high, __n) : __low; }
__TRICC_FALLBACK unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __n) { return __n < 32 ? __funnelshift_r(__low, __high, __n) : __high; }

// It counts set bits from __base, up or down as the sign of __offset says.
template <class __M> __TRICC_INLINE int __tricc_find_set(__M __mask, unsigned __base, int __offset) {
  __M __bit = (__M)1 << __base;
  if (__offset == 0) return __mask & __bit ? __base : -1;
  if (__offset > 0) return __tricc_nth_bit<__M>(__mask & -__bit, __offset - 1);
  __mask &= 2 * __bit - 1;
  return __tricc_nth_bit(__mask, __builtin_popcountll(__mask) + __offset);
}
__TRICC_FALLBACK unsigned __fns(unsigned __mask, unsigned __base, int __offset) { return __tricc_find_set(__mask, __base, __offset); }

// The vectors of HIP 5 are not trivially copyable.
template <class __T, class __V> __TRICC_INLINE __T __tricc_word(const __V &__v) {
  __T __word;
  __builtin_memcpy(&__word, &__v, sizeof __word);
  return __word;
}

// The sum of __sum and of each lane of __a, which has that many bits, times a byte of __b.
template <int __bits, class __T> __TRICC_INLINE __T __tricc_dot(__T __a, __T __b, unsigned __sum) {
#pragma unroll
  for (int __i = 0; __i < 32 / __bits; __i++)
    __sum += ((__T)((unsigned)__a << (32 - __bits - __bits * __i)) >> (32 - __bits)) * ((__T)((unsigned)__b << (24 - 8 * __i)) >> 24);
  return __sum;
}
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 610
#define __TRICC_DOT(instruction, portable) ({ __asm__(instruction " %0, %1, %2, %0; // tricc" : "+r"(__sum) : "r"(__a), "r"(__b)); __sum; })
#else
#define __TRICC_DOT(instruction, portable) portable
#endif
#if defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sdot4)
#define __TRICC_SIGNED_DOT __builtin_amdgcn_sdot4(__a, __b, __sum, false)
#elif defined(__AMDGCN__) && __has_builtin(__builtin_amdgcn_sudot4)
#define __TRICC_SIGNED_DOT __builtin_amdgcn_sudot4(true, __a, true, __b, __sum, false)
#else
#define __TRICC_SIGNED_DOT __tricc_dot<8>(__a, __b, __sum)
#endif
#define __TRICC_DOT_OF(name, T, A, B, ...)                                          \
  __TRICC_FALLBACK T name(T __a, T __b, T __sum) { return __TRICC_DOT(__VA_ARGS__); } \
  __TRICC_FALLBACK T name(A __a, B __b, T __sum) { return name<>(__tricc_word<T>(__a), __tricc_word<T>(__b), __sum); }
__TRICC_DOT_OF(__dp4a, int, char4, char4, "dp4a.s32.s32", __TRICC_SIGNED_DOT)
__TRICC_DOT_OF(__dp4a, unsigned, uchar4, uchar4, "dp4a.u32.u32", __tricc_dot<8>(__a, __b, __sum))
__TRICC_DOT_OF(__dp2a_lo, int, short2, char4, "dp2a.lo.s32.s32", __tricc_dot<16>(__a, __b, __sum))
__TRICC_DOT_OF(__dp2a_lo, unsigned, ushort2, uchar4, "dp2a.lo.u32.u32", __tricc_dot<16>(__a, __b, __sum))
__TRICC_DOT_OF(__dp2a_hi, int, short2, char4, "dp2a.hi.s32.s32", __tricc_dot<16>(__a, __b >> 16, __sum))
__TRICC_DOT_OF(__dp2a_hi, unsigned, ushort2, uchar4, "dp2a.hi.u32.u32", __tricc_dot<16>(__a, __b >> 16, __sum))
