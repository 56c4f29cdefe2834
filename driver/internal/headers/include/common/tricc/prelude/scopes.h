// Atomics of the rarer types, and for a block or the whole system. An SDK gets those that it lacks.
#pragma once

#include "../atomic.h"

__TRICC_FALLBACK long long atomicAnd(long long *__p, long long __x) { return __tricc_fetch_and(__p, __x); }
__TRICC_FALLBACK long long atomicOr(long long *__p, long long __x) { return __tricc_fetch_or(__p, __x); }
__TRICC_FALLBACK long long atomicXor(long long *__p, long long __x) { return __tricc_fetch_xor(__p, __x); }
__TRICC_FALLBACK long long atomicMin(long long *__p, long long __x) { return __tricc_fetch_min(__p, __x); }
__TRICC_FALLBACK long long atomicMax(long long *__p, long long __x) { return __tricc_fetch_max(__p, __x); }
__TRICC_FALLBACK unsigned short atomicCAS(unsigned short *__p, unsigned short __expected, unsigned short __x) {
#ifdef __SPIRV__ // which has atomics only for whole words
  unsigned __shift = (size_t)__p % 4 * 8, *__word = (unsigned *)(__p - __shift / 16);
  return __tricc_update(__word, (__expected ^ __x) << __shift, (unsigned short)(__old >> __shift) == __expected ? __old ^ __operand : __old) >> __shift;
#else
  __TRICC_ATOMIC(compare_exchange_n, __p, &__expected, __x, 0, __ATOMIC_RELAXED);
  return __expected;
#endif
}

// Each element is atomic by itself.
__TRICC_FALLBACK float2 atomicAdd(float2 *__p, float2 __v) { return make_float2(atomicAdd((float *)__p, __v.x), atomicAdd((float *)__p + 1, __v.y)); }
__TRICC_FALLBACK float4 atomicAdd(float4 *__p, float4 __v) {
  float *__at = (float *)__p;
  return make_float4(atomicAdd(__at, __v.x), atomicAdd(__at + 1, __v.y), atomicAdd(__at + 2, __v.z), atomicAdd(__at + 3, __v.w));
}

// What is atomic for the device is so for a block.
#define __TRICC_FOR_BLOCK(name) \
  template <class __T, class... __U> __TRICC_INLINE __T name##_block(__T *__p, __U... __x) { return name(__p, (__T)__x...); }
__TRICC_FOR_BLOCK(atomicAdd) __TRICC_FOR_BLOCK(atomicSub) __TRICC_FOR_BLOCK(atomicMin) __TRICC_FOR_BLOCK(atomicMax)
__TRICC_FOR_BLOCK(atomicAnd) __TRICC_FOR_BLOCK(atomicOr) __TRICC_FOR_BLOCK(atomicXor) __TRICC_FOR_BLOCK(atomicExch)
__TRICC_FOR_BLOCK(atomicInc) __TRICC_FOR_BLOCK(atomicDec) __TRICC_FOR_BLOCK(atomicCAS)

// Clang's own atomics are for the whole system. One loop serves every type, as these are seldom hot.
template <class __T, class __F> __TRICC_INLINE __T __tricc_system_update(__T *__p, __F __next) {
  auto __place = __TRICC_WORD(__p);
  for (auto __seen = *__place;;) {
    auto __assumed = __seen;
    __T __old = __builtin_bit_cast(__T, __assumed);
    __seen = __sync_val_compare_and_swap(__place, __assumed, __builtin_bit_cast(decltype(__seen), (__T)__next(__old)));
    if (__seen == __assumed) return __old;
  }
}
#define __TRICC_FOR_SYSTEM(name, next)                                                       \
  template <class __T, class __U> __TRICC_INLINE __T name##_system(__T *__p, __U __operand) { \
    return __tricc_system_update(__p, [__x = (__T)__operand](__T __old) { return next; });   \
  }
__TRICC_FOR_SYSTEM(atomicAdd, __old + __x) __TRICC_FOR_SYSTEM(atomicSub, __old - __x) __TRICC_FOR_SYSTEM(atomicExch, __x)
__TRICC_FOR_SYSTEM(atomicMin, __x < __old ? __x : __old) __TRICC_FOR_SYSTEM(atomicMax, __x > __old ? __x : __old)
__TRICC_FOR_SYSTEM(atomicAnd, __old & __x) __TRICC_FOR_SYSTEM(atomicOr, __old | __x) __TRICC_FOR_SYSTEM(atomicXor, __old ^ __x)
__TRICC_FOR_SYSTEM(atomicInc, __old >= __x ? 0 : __old + 1) __TRICC_FOR_SYSTEM(atomicDec, __old == 0 || __old > __x ? __x : __old - 1)
template <class __T, class __U, class __V> __TRICC_INLINE __T atomicCAS_system(__T *__p, __U __expected, __V __x) {
  return __sync_val_compare_and_swap(__p, (__T)__expected, (__T)__x);
}
