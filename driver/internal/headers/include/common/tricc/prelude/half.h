// Half precision, as in <cuda_fp16.h> and <hip/hip_fp16.h>. Arithmetic goes through float, which is
// wide enough that the result is rounded as if once, and which the optimiser narrows again.
#pragma once
#pragma clang system_header

#define __TRICC_HALF static inline __host__ __device__

struct __half {
  __fp16 __value;
  __half() = default;
  template <class __T, class = char[__is_arithmetic(__T) ? 1 : -1]> __host__ __device__ __half(__T __x) : __value(__x) {}
  __host__ __device__ operator float() const { return __value; }
};
struct __align__(4) __half2 {
  __half x, y;
  __half2() = default;
  __host__ __device__ __half2(__half x, __half y) : x(x), y(y) {}
};
typedef __half half;
typedef __half2 half2;

__TRICC_HALF float __half2float(half __x) { return __x; }
__TRICC_HALF half __float2half(float __x) { return __x; }
__TRICC_HALF half __float2half_rn(float __x) { return __x; }
__TRICC_HALF half __double2half(double __x) { return __x; }
__TRICC_HALF half __int2half_rn(int __x) { return __x; }
__TRICC_HALF half __uint2half_rn(unsigned __x) { return __x; }
__TRICC_INLINE int __half2int_rn(half __x) { return __float2int_rn(__x); }
__TRICC_INLINE int __half2int_rz(half __x) { return __float2int_rz(__x); }
__TRICC_REINTERPRET(__half_as_short, short, half)
__TRICC_REINTERPRET(__half_as_ushort, unsigned short, half)
__TRICC_REINTERPRET(__short_as_half, half, short)
__TRICC_REINTERPRET(__ushort_as_half, half, unsigned short)

__TRICC_HALF half2 make_half2(half __x, half __y) { return {__x, __y}; }
__TRICC_HALF half2 __halves2half2(half __x, half __y) { return {__x, __y}; }
__TRICC_HALF half2 __half2half2(half __x) { return {__x, __x}; }
__TRICC_HALF half2 __float2half2_rn(float __x) { return {__x, __x}; }
__TRICC_HALF half2 __floats2half2_rn(float __x, float __y) { return {__x, __y}; }
__TRICC_HALF half2 __float22half2_rn(float2 __v) { return {__v.x, __v.y}; }
__TRICC_HALF float2 __half22float2(half2 __v) { return make_float2(__v.x, __v.y); }
__TRICC_HALF half __low2half(half2 __v) { return __v.x; }
__TRICC_HALF half __high2half(half2 __v) { return __v.y; }
__TRICC_HALF float __low2float(half2 __v) { return __v.x; }
__TRICC_HALF float __high2float(half2 __v) { return __v.y; }

// Each defines a function of halves, and one of pairs. `result` is an expression of the floats __x and __y.
#define __TRICC_HALF_UNARY(name, pairs, result)                                      \
  __TRICC_INLINE half name(half __a) { float __x = __a; return result; }             \
  __TRICC_INLINE half2 pairs(half2 __a) { return {name(__a.x), name(__a.y)}; }
#define __TRICC_HALF_BINARY(name, pairs, result)                                                  \
  __TRICC_HALF half name(half __a, half __b) { float __x = __a, __y = __b; return result; }       \
  __TRICC_HALF half2 pairs(half2 __a, half2 __b) { return {name(__a.x, __b.x), name(__a.y, __b.y)}; }
#define __TRICC_HALF_OPERATOR(op, name, pairs)                                                    \
  __TRICC_HALF_BINARY(name, pairs, __x op __y)                                                    \
  __TRICC_HALF half operator op(half __a, half __b) { return name(__a, __b); }                    \
  __TRICC_HALF half2 operator op(half2 __a, half2 __b) { return pairs(__a, __b); }                \
  __TRICC_HALF half &operator op##=(half &__a, half __b) { return __a = __a op __b; }             \
  __TRICC_HALF half2 &operator op##=(half2 &__a, half2 __b) { return __a = __a op __b; }
__TRICC_HALF_OPERATOR(+, __hadd, __hadd2)
__TRICC_HALF_OPERATOR(-, __hsub, __hsub2)
__TRICC_HALF_OPERATOR(*, __hmul, __hmul2)
__TRICC_HALF_OPERATOR(/, __hdiv, __h2div)
__TRICC_HALF_BINARY(__hmin, __hmin2, fminf(__x, __y))
__TRICC_HALF_BINARY(__hmax, __hmax2, fmaxf(__x, __y))
__TRICC_HALF_UNARY(__hneg, __hneg2, -__x)
__TRICC_HALF_UNARY(__habs, __habs2, fabsf(__x))
__TRICC_HALF_UNARY(hrcp, h2rcp, 1 / __x)
__TRICC_INLINE half operator-(half __a) { return __hneg(__a); }
__TRICC_INLINE half2 operator-(half2 __a) { return __hneg2(__a); }

#define __TRICC_HALF_FUNCTION(name) __TRICC_HALF_UNARY(h##name, h2##name, name##f(__x))
__TRICC_HALF_FUNCTION(ceil) __TRICC_HALF_FUNCTION(floor) __TRICC_HALF_FUNCTION(rint) __TRICC_HALF_FUNCTION(trunc)
__TRICC_HALF_FUNCTION(exp) __TRICC_HALF_FUNCTION(exp2) __TRICC_HALF_FUNCTION(exp10)
__TRICC_HALF_FUNCTION(log) __TRICC_HALF_FUNCTION(log2) __TRICC_HALF_FUNCTION(log10)
__TRICC_HALF_FUNCTION(sin) __TRICC_HALF_FUNCTION(cos) __TRICC_HALF_FUNCTION(tanh)
__TRICC_HALF_FUNCTION(sqrt) __TRICC_HALF_FUNCTION(rsqrt)

__TRICC_INLINE half __hfma(half __a, half __b, half __c) {
#ifdef __TRICC_NO_FMA_F16 // A float would be too narrow here.
  return (double)__a * (double)__b + (double)__c;
#else
  return (float)__builtin_fmaf16(__a.__value, __b.__value, __c.__value);
#endif
}
__TRICC_INLINE half2 __hfma2(half2 __a, half2 __b, half2 __c) { return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)}; }

#define __TRICC_HALF_ORDER(op, name)                                                   \
  __TRICC_HALF bool name(half __a, half __b) { return (float)__a op (float)__b; }      \
  __TRICC_HALF bool operator op(half __a, half __b) { return name(__a, __b); }
__TRICC_HALF_ORDER(==, __heq) __TRICC_HALF_ORDER(!=, __hneu)
__TRICC_HALF_ORDER(<, __hlt) __TRICC_HALF_ORDER(<=, __hle) __TRICC_HALF_ORDER(>, __hgt) __TRICC_HALF_ORDER(>=, __hge)
__TRICC_HALF bool __hne(half __a, half __b) { return __a < __b || __a > __b; }
__TRICC_HALF bool __hisnan(half __a) { return __a != __a; }

// Both update the aligned word that holds the value.
__TRICC_INLINE half2 atomicAdd(half2 *__p, half2 __x) {
  return __builtin_bit_cast(half2, __tricc_update((unsigned *)__p, 0, __builtin_bit_cast(unsigned, __builtin_bit_cast(half2, __old) + __x)));
}
__TRICC_INLINE half atomicAdd(half *__p, half __x) {
  unsigned __shift = (size_t)__p % 4 * 8, __others = ~(0xffffu << __shift);
  unsigned *__word = (unsigned *)((char *)__p - __shift / 8);
  return __ushort_as_half(__tricc_update(__word, 0, __old & __others | (unsigned)__half_as_ushort(__ushort_as_half(__old >> __shift) + __x) << __shift) >> __shift);
}
