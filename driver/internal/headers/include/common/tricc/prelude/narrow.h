// The functions of a 16-bit floating type __S and of its pair __S2, read once for half and once for bfloat16.
// __TRICC_NAME(before, after) spells a name around that of the type, and __TRICC_PAIRWISE(a, op, b) is arithmetic on pairs.
// The type's header has already declared __hfma and __hfma2.
//
// Arithmetic goes through float, which is wide enough that the result is rounded as if once, and which the optimiser narrows again.
#pragma clang system_header

// A source that turns these off has its arithmetic done in float.
#ifdef __TRICC_NO_OPERATORS
#define __TRICC_OPERATOR_OF_SCALARS(...)
#else
#define __TRICC_OPERATOR_OF_SCALARS(...) __TRICC_YIELDING __VA_ARGS__
#endif

__TRICC_YIELDING __S __TRICC_NAME(__ushort_as_, )(unsigned short __x) { return __builtin_bit_cast(__S, __x); }
__TRICC_YIELDING __S __TRICC_NAME(__short_as_, )(short __x) { return __builtin_bit_cast(__S, __x); }
__TRICC_YIELDING unsigned short __TRICC_NAME(__, _as_ushort)(__S __x) { return __builtin_bit_cast(unsigned short, __x); }
__TRICC_YIELDING short __TRICC_NAME(__, _as_short)(__S __x) { return __builtin_bit_cast(short, __x); }

__TRICC_YIELDING float __TRICC_NAME(__, 2float)(__S __x) { return __x; }
__TRICC_YIELDING __S __TRICC_NAME(__float2, )(float __x) { return __x; }
__TRICC_YIELDING __S __TRICC_NAME(__double2, )(double __x) { return __tricc_odd_float(__x); }

// A float lies between an integer and any narrower number, so to round twice in one direction does no harm.
#define __TRICC_FROM_INTEGER(T, name, wide, mode) \
  __TRICC_YIELDING __S __TRICC_NAME(__##name##2, mode)(T __x) { return __TRICC_NAME(__float2, mode)(__TRICC_WIDEN##mode(wide, __x)); }
#define __TRICC_WIDEN_rn(wide, x) __tricc_odd_float(x)
#define __TRICC_WIDEN_rz(wide, x) __##wide##2float_rz(x)
#define __TRICC_WIDEN_ru(wide, x) __##wide##2float_ru(x)
#define __TRICC_WIDEN_rd(wide, x) __##wide##2float_rd(x)
#define __TRICC_TO_INTEGER_AS(T, name, wide, mode) \
  __TRICC_YIELDING T __TRICC_NAME(__, 2##name##mode)(__S __x) { return __tricc_clamp<T>(__float2##wide##mode((float)__x)); }
#define __TRICC_BOTH_WAYS(...) __TRICC_FROM_INTEGER(__VA_ARGS__) __TRICC_TO_INTEGER_AS(__VA_ARGS__)
#define __TRICC_ROUNDING(mode, result)                                                                       \
  __TRICC_YIELDING __S __TRICC_NAME(__float2, mode)(float __x) { return result; }                            \
  __TRICC_BOTH_WAYS(short, short, int, mode) __TRICC_BOTH_WAYS(unsigned short, ushort, uint, mode)           \
  __TRICC_BOTH_WAYS(int, int, int, mode) __TRICC_BOTH_WAYS(unsigned, uint, uint, mode)                       \
  __TRICC_BOTH_WAYS(long long, ll, ll, mode) __TRICC_BOTH_WAYS(unsigned long long, ull, ull, mode)
__TRICC_ROUNDING(_rn, __x)
__TRICC_ROUNDING(_rz, __tricc_directed<__S>(__x, __x < 0))
__TRICC_ROUNDING(_ru, __tricc_directed<__S>(__x, true))
__TRICC_ROUNDING(_rd, __tricc_directed<__S>(__x, false))
__TRICC_TO_INTEGER_AS(signed char, char, int, _rz)
__TRICC_TO_INTEGER_AS(unsigned char, uchar, uint, _rz)

__TRICC_YIELDING __S2 __TRICC_NAME(make_, 2)(__S __x, __S __y) { return {__x, __y}; }
__TRICC_YIELDING __S2 __TRICC_NAME(__halves2, 2)(__S __x, __S __y) { return {__x, __y}; }
__TRICC_YIELDING __S2 __TRICC_NAME(__float2, 2_rn)(float __x) { return {__S(__x), __S(__x)}; }
__TRICC_YIELDING __S2 __TRICC_NAME(__floats2, 2_rn)(float __x, float __y) { return {__S(__x), __S(__y)}; }
__TRICC_YIELDING __S2 __TRICC_NAME(__float22, 2_rn)(float2 __v) { return {__S(__v.x), __S(__v.y)}; }
__TRICC_YIELDING float2 __TRICC_NAME(__, 22float2)(__S2 __v) { return make_float2(__v.x, __v.y); }
__TRICC_YIELDING __S __TRICC_NAME(__low2, )(__S2 __v) { return __v.x; }
__TRICC_YIELDING __S __TRICC_NAME(__high2, )(__S2 __v) { return __v.y; }
__TRICC_YIELDING float __low2float(__S2 __v) { return __v.x; }
__TRICC_YIELDING float __high2float(__S2 __v) { return __v.y; }
__TRICC_YIELDING __S2 __TRICC_NAME(__low2, 2)(__S2 __v) { return {__v.x, __v.x}; }
__TRICC_YIELDING __S2 __TRICC_NAME(__high2, 2)(__S2 __v) { return {__v.y, __v.y}; }
__TRICC_YIELDING __S2 __TRICC_NAME(__lows2, 2)(__S2 __a, __S2 __b) { return {__a.x, __b.x}; }
__TRICC_YIELDING __S2 __TRICC_NAME(__highs2, 2)(__S2 __a, __S2 __b) { return {__a.y, __b.y}; }
__TRICC_YIELDING __S2 __lowhigh2highlow(__S2 __v) { return {__v.y, __v.x}; }

// Each defines a function of scalars, and one of pairs. `result` is an expression of the floats __x and __y.
#define __TRICC_LANES1(name, pairs, result)                                  \
  __TRICC_YIELDING __S name(__S __a) { float __x = __a; return result; }     \
  __TRICC_YIELDING __S2 pairs(__S2 __a) { return {name(__a.x), name(__a.y)}; }
#define __TRICC_LANES2(name, pairs, result)                                                    \
  __TRICC_YIELDING __S name(__S __a, __S __b) { float __x = __a, __y = __b; return result; }   \
  __TRICC_YIELDING __S2 pairs(__S2 __a, __S2 __b) { return {name(__a.x, __b.x), name(__a.y, __b.y)}; }
#define __TRICC_FUSED(suffix, result)                                                                               \
  __TRICC_YIELDING __S __hfma##suffix(__S __a, __S __b, __S __c) { float __x = __hfma(__a, __b, __c); return result; } \
  __TRICC_YIELDING __S2 __hfma2##suffix(__S2 __a, __S2 __b, __S2 __c) {                                             \
    return {__hfma##suffix(__a.x, __b.x, __c.x), __hfma##suffix(__a.y, __b.y, __c.y)};                              \
  }

#define __TRICC_ARITHMETIC(op, name, pairs)                                                        \
  __TRICC_YIELDING __S name(__S __a, __S __b) { return (float)__a op (float)__b; }                 \
  __TRICC_YIELDING __S2 pairs(__S2 __a, __S2 __b) { return __TRICC_PAIRWISE(__a, op, __b); }       \
  __TRICC_OPERATOR_OF_SCALARS(__S operator op(const __S &__a, const __S &__b) { return name(__a, __b); }) \
  __TRICC_YIELDING __S2 operator op(const __S2 &__a, const __S2 &__b) { return pairs(__a, __b); }  \
  __TRICC_OPERATOR_OF_SCALARS(__S &operator op##=(__S &__a, const __S &__b) { return __a = name(__a, __b); }) \
  __TRICC_YIELDING __S2 &operator op##=(__S2 &__a, const __S2 &__b) { return __a = pairs(__a, __b); }
#define __TRICC_VARIANTS(op, name)                                      \
  __TRICC_ARITHMETIC(op, __h##name, __h##name##2)                       \
  __TRICC_LANES2(__h##name##_rn, __h##name##2_rn, __f##name##_rn(__x, __y)) \
  __TRICC_LANES2(__h##name##_sat, __h##name##2_sat, __saturatef(__x op __y))
__TRICC_VARIANTS(+, add) __TRICC_VARIANTS(-, sub) __TRICC_VARIANTS(*, mul)
__TRICC_ARITHMETIC(/, __hdiv, __h2div)
__TRICC_FUSED(_sat, __saturatef(__x))
__TRICC_FUSED(_relu, __x <= 0 ? 0.0f : __x)
__TRICC_LANES2(__hmin, __hmin2, __builtin_fminf(__x, __y))
__TRICC_LANES2(__hmax, __hmax2, __builtin_fmaxf(__x, __y))
__TRICC_LANES2(__hmin_nan, __hmin2_nan, __builtin_isunordered(__x, __y) ? __x + __y : __builtin_fminf(__x, __y))
__TRICC_LANES2(__hmax_nan, __hmax2_nan, __builtin_isunordered(__x, __y) ? __x + __y : __builtin_fmaxf(__x, __y))
__TRICC_LANES1(__hneg, __hneg2, -__x)
__TRICC_LANES1(__habs, __habs2, __builtin_fabsf(__x))
__TRICC_LANES1(hrcp, h2rcp, 1 / __x)
__TRICC_LANES1(htanh_approx, h2tanh_approx, tanhf(__x))
// Pairs as complex numbers.
__TRICC_YIELDING __S2 __hcmadd(__S2 __a, __S2 __b, __S2 __c) {
  return __hfma2(__S2{__hneg(__a.y), __a.y}, __S2{__b.y, __b.x}, __hfma2(__S2{__a.x, __a.x}, __b, __c));
}

#define __TRICC_SIGNS(T, negate, one)                                                 \
  __TRICC_YIELDING T operator+(const T &__a) { return __a; }                          \
  __TRICC_YIELDING T operator-(const T &__a) { return negate(__a); }                  \
  __TRICC_YIELDING T &operator++(T &__a) { return __a += one(1); }                    \
  __TRICC_YIELDING T &operator--(T &__a) { return __a -= one(1); }                    \
  __TRICC_YIELDING T operator++(T &__a, int) { T __old = __a; return ++__a, __old; }  \
  __TRICC_YIELDING T operator--(T &__a, int) { T __old = __a; return --__a, __old; }
#ifndef __TRICC_NO_OPERATORS
__TRICC_SIGNS(__S, __hneg, __TRICC_NAME(__float2, ))
#endif
__TRICC_SIGNS(__S2, __hneg2, __TRICC_NAME(__float2, 2_rn))

#define __TRICC_OF_FLOAT(name) __TRICC_LANES1(h##name, h2##name, name##f(__x))
__TRICC_OF_FLOAT(ceil) __TRICC_OF_FLOAT(floor) __TRICC_OF_FLOAT(rint) __TRICC_OF_FLOAT(trunc)
__TRICC_OF_FLOAT(exp) __TRICC_OF_FLOAT(exp2) __TRICC_OF_FLOAT(exp10)
__TRICC_OF_FLOAT(log) __TRICC_OF_FLOAT(log2) __TRICC_OF_FLOAT(log10)
__TRICC_OF_FLOAT(sin) __TRICC_OF_FLOAT(cos) __TRICC_OF_FLOAT(tanh)
__TRICC_OF_FLOAT(sqrt) __TRICC_OF_FLOAT(rsqrt)

// Of pairs, a comparison gives ones and zeros, a mask, or whether it holds in both lanes.
#define __TRICC_COMPARISON(name, result)                                                                                \
  __TRICC_YIELDING bool __h##name(__S __a, __S __b) { float __x = __a, __y = __b; return result; }                      \
  __TRICC_YIELDING __S2 __h##name##2(__S2 __a, __S2 __b) {                                                              \
    return __TRICC_NAME(__floats2, 2_rn)(__h##name(__a.x, __b.x), __h##name(__a.y, __b.y));                             \
  }                                                                                                                     \
  __TRICC_YIELDING unsigned __h##name##2_mask(__S2 __a, __S2 __b) {                                                     \
    return __h##name(__a.x, __b.x) * 0xffffu | __h##name(__a.y, __b.y) * 0xffff0000u;                                   \
  }                                                                                                                     \
  __TRICC_YIELDING bool __hb##name##2(__S2 __a, __S2 __b) { return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y); }
#define __TRICC_RELATION(op, name, opposite)                                                               \
  __TRICC_COMPARISON(name, __x op __y) __TRICC_COMPARISON(opposite, !(__x op __y))                         \
  __TRICC_OPERATOR_OF_SCALARS(bool operator op(const __S &__a, const __S &__b) { return __h##name(__a, __b); }) \
  __TRICC_YIELDING bool operator op(const __S2 &__a, const __S2 &__b) { return __hb##name##2(__a, __b); }
__TRICC_RELATION(==, eq, neu) __TRICC_RELATION(<, lt, geu) __TRICC_RELATION(<=, le, gtu) __TRICC_RELATION(>, gt, leu) __TRICC_RELATION(>=, ge, ltu)
__TRICC_COMPARISON(ne, __builtin_islessgreater(__x, __y)) __TRICC_COMPARISON(equ, !__builtin_islessgreater(__x, __y))
__TRICC_OPERATOR_OF_SCALARS(bool operator!=(const __S &__a, const __S &__b) { return __hneu(__a, __b); })
#ifdef __TRICC_AMD_TYPES
__TRICC_YIELDING bool operator!=(const __S2 &__a, const __S2 &__b) { return !__hbeq2(__a, __b); }
__TRICC_YIELDING int __hisinf(__S __a) { return __builtin_isinf((float)__a) != 0; }
#else
__TRICC_YIELDING bool operator!=(const __S2 &__a, const __S2 &__b) { return __hbneu2(__a, __b); }
__TRICC_YIELDING int __hisinf(__S __a) { return __builtin_isinf_sign((float)__a); }
#endif
__TRICC_YIELDING bool __hisnan(__S __a) { return __hneu(__a, __a); }
__TRICC_YIELDING __S2 __hisnan2(__S2 __a) { return __hneu2(__a, __a); }

template <class = void> __device__ inline __S2 atomicAdd(__S2 *__p, __S2 __x) {
  unsigned __word = __builtin_bit_cast(unsigned, __x);
#if defined(__NVPTX__) && __CUDA_ARCH__ >= __TRICC_ADDS_PAIRS_FROM
  __asm__ volatile("atom.add.noftz." __TRICC_PTX_TYPE "x2 %0, [%1], %0;" : "+r"(__word) : "l"(__p) : "memory");
#else
  __word = __tricc_update((unsigned *)__p, __word, __builtin_bit_cast(unsigned, __hadd2_rn(__builtin_bit_cast(__S2, __old), __x)));
#endif
  return __builtin_bit_cast(__S2, __word);
}
template <class = void> __device__ inline __S atomicAdd(__S *__p, __S __x) {
  unsigned short __bits16 = __builtin_bit_cast(unsigned short, __x);
#if defined(__NVPTX__) && __CUDA_ARCH__ >= __TRICC_ADDS_ONE_FROM
  __asm__ volatile("atom.add.noftz." __TRICC_PTX_TYPE " %0, [%1], %0;" : "+h"(__bits16) : "l"(__p) : "memory");
#else
  // This updates the aligned word that holds the value.
  unsigned __shift = (size_t)__p % 4 * 8, __others = ~(0xffffu << __shift);
  auto __sum = [=](unsigned short __y) -> unsigned { return __builtin_bit_cast(unsigned short, __hadd_rn(__builtin_bit_cast(__S, __y), __x)); };
  __bits16 = __tricc_update((unsigned *)((char *)__p - __shift / 8), 0, __old & __others | __sum(__old >> __shift) << __shift) >> __shift;
#endif
  return __builtin_bit_cast(__S, __bits16);
}

#ifdef __TRICC_HIP_NAMES
__TRICC_YIELDING __S2 __hisinf2(__S2 __a) { return __TRICC_NAME(__floats2, 2_rn)(__hisinf(__a.x) != 0, __hisinf(__a.y) != 0); }
template <class = void> __device__ inline __S unsafeAtomicAdd(__S *__p, __S __x) { return atomicAdd(__p, __x); }
template <class = void> __device__ inline __S2 unsafeAtomicAdd(__S2 *__p, __S2 __x) { return atomicAdd(__p, __x); }
#endif

#undef __S
#undef __S2
#undef __TRICC_NAME
#undef __TRICC_PAIRWISE
#undef __TRICC_PTX_TYPE
#undef __TRICC_ADDS_ONE_FROM
#undef __TRICC_ADDS_PAIRS_FROM
#undef __TRICC_NO_OPERATORS
#undef __TRICC_OPERATOR_OF_SCALARS
