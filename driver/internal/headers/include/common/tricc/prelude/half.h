// Half precision, as in <cuda_fp16.h> and <hip/hip_fp16.h>. After HIP's SDK, it adds what that release lacks.
#pragma once
#pragma clang system_header

#include "../atomic.h"

#if defined(__TRICC_HIP__) || !defined(__TRICC_PRELUDE__)
#define __TRICC_HIP_NAMES
#ifndef __NVPTX__
#define __TRICC_AMD_TYPES
#endif
#endif

// A template gives way to the SDK's function, and to the one that a source defines for releases that lacked it.
#define __TRICC_YIELDING template <class = void> __host__ __device__ inline
// After GNU's library has reused a built-in's name, clang 15 knows it only in the middle of an expression.
#define __TRICC_IF(condition) class = char[(true && condition) ? 1 : -1]

inline namespace __tricc_strict {
// Rounds to odd, so that a narrower number that is made from the float is rounded as if once.
template <class __T> __host__ __device__ constexpr float __tricc_odd_float(__T __x) {
  if (sizeof __x <= 2 || __is_same(__T, float)) return __x;
  double __wide = __x;
  if (__is_integral(__T) && sizeof __x == 8 && (__wide >= 0x1p53 || __wide <= -0x1p53))
    __wide = (__T)(((unsigned long long)__x | ((unsigned long long)__x & 0x7ff) + 0x7ff) & ~0x7ffull);
  float __near = __wide;
  bool __above = __near > __wide, __below = __near < __wide;
  return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, __near) - (__wide < 0 ? __below : __above) | (__above || __below));
}

// Rounds to the nearest, and steps back if that went the wrong way.
template <class __S> __device__ inline __S __tricc_directed(float __x, bool __up) {
  __S __near = __x;
  int __step = (__up ? (float)__near < __x : (float)__near > __x) ? (__up == __x > 0 ? 1 : -1) : 0;
  return __builtin_bit_cast(__S, (unsigned short)(__builtin_bit_cast(unsigned short, __near) + __step));
}
} // namespace __tricc_strict

template <class __T, class __U> __host__ __device__ inline __T __tricc_clamp(__U __x) {
  const __U __most = ~0ull >> (64 - 8 * sizeof(__T) + ((__T)-1 < 0)), __least = (__T)-1 < 0 ? ~__most : 0;
  return __x > __most ? __most : __x < __least ? __least : __x;
}
template <class __T> __host__ __device__ inline __T __tricc_truncate(float __x) {
  if (sizeof(__T) == 8) return (__T)-1 < 0 ? (__T)__float2ll_rz(__x) : (__T)__float2ull_rz(__x);
  return (__T)-1 < 0 ? __tricc_clamp<__T>(__float2int_rz(__x)) : __tricc_clamp<__T>(__float2uint_rz(__x));
}

// The members that half and bfloat16 share. A cast to an integer saturates.
#define __TRICC_SCALAR_MEMBERS(S)                                                                                     \
  S() = default;                                                                                                      \
  __host__ __device__ constexpr S(const S##_raw &__raw) : __value(__builtin_bit_cast(decltype(__value), __raw.x)) {}  \
  __host__ __device__ operator S##_raw() const volatile { return __builtin_bit_cast(S##_raw, (decltype(__value))__value); } \
  __host__ __device__ operator S##_raw() const { return __builtin_bit_cast(S##_raw, __value); }                       \
  template <class __T, __TRICC_IF(__is_integral(__T) && !__is_same(__T, bool))>                                       \
  __host__ __device__ explicit operator __T() const { return __tricc_truncate<__T>(*this); }                          \
  template <class __T, __TRICC_IF(__is_same(__T, S##_raw) || __is_same(__T, S))>                                      \
  __host__ __device__ void operator=(const __T &__x) volatile { __value = S(__x).__value; }
#define __TRICC_PAIR_MEMBERS(S)                                                                        \
  S x, y;                                                                                              \
  S##2() = default;                                                                                    \
  __host__ __device__ constexpr S##2(const S &x, const S &y) : x(x), y(y) {}                           \
  __host__ __device__ S##2(const S##2_raw &__raw) { *this = __builtin_bit_cast(S##2, __raw); }         \
  __host__ __device__ operator S##2_raw() const { return __builtin_bit_cast(S##2_raw, *this); }

#ifndef __TRICC_NO_FMA_F16
typedef _Float16 __tricc_halves __attribute__((ext_vector_type(2)));
#define __TRICC_HALVES(v) __builtin_bit_cast(__tricc_halves, v)
__device__ __tricc_halves __tricc_fma_halves(__tricc_halves, __tricc_halves, __tricc_halves) __asm__("llvm.fma.v2f16");
#endif

#ifdef __TRICC_PRELUDE__
#ifdef __TRICC_AMD_TYPES
typedef __tricc_halves _Float16_2;
struct __half_raw { union { _Float16 data; unsigned short x; }; };
struct __half2_raw { union { struct { __half_raw x, y; }; _Float16_2 data; }; };
#else
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__
struct __half_raw { unsigned short x; };
struct __align__(4) __half2_raw { unsigned short x, y; };
#endif

struct __half {
  __fp16 __value;
  __TRICC_SCALAR_MEMBERS(__half)
  template <class __T, __TRICC_IF(__is_arithmetic(__T) || __is_enum(__T))> __host__ __device__ constexpr __half(__T __x) : __value(__x) {}
  // From bfloat16, which may not be declared yet.
  template <class __T, class = typename __T::__is_bfloat> __host__ __device__ explicit __half(const __T &__x) : __value((float)__x) {}
  __host__ __device__ constexpr operator float() const { return __value; }
};
struct __align__(4) __half2 {
  __TRICC_PAIR_MEMBERS(__half)
#ifdef __TRICC_AMD_TYPES
  __host__ __device__ __half2(_Float16_2 __v) : x(__v.x), y(__v.y) {}
  __host__ __device__ operator _Float16_2() const { return __builtin_bit_cast(_Float16_2, *this); }
  __host__ __device__ _Float16_2 __data() const { return *this; }
  __declspec(property(get = __data)) _Float16_2 data;
#endif
};
typedef __half half;
typedef __half2 half2;
#ifndef __TRICC_HIP__
typedef __half __nv_half, nv_half;
typedef __half2 __nv_half2, nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

__TRICC_YIELDING half __hfma(half __a, half __b, half __c) {
#ifdef __TRICC_NO_FMA_F16 // A float would be too narrow here.
  return (double)__a * (double)__b + (double)__c;
#else
  return (float)__builtin_fmaf16(__a.__value, __b.__value, __c.__value);
#endif
}
__TRICC_YIELDING half2 __hfma2(half2 __a, half2 __b, half2 __c) {
#ifdef __TRICC_NO_FMA_F16
  return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};
#else
  return __builtin_bit_cast(half2, __tricc_fma_halves(__TRICC_HALVES(__a), __TRICC_HALVES(__b), __TRICC_HALVES(__c)));
#endif
}
__TRICC_YIELDING half2 __half2half2(half __x) { return {__x, __x}; }
#ifdef __TRICC_HIP__
__TRICC_YIELDING float amd_mixed_dot(half2 __a, half2 __b, float __c, bool __saturates) {
  float __sum = __builtin_fmaf(__a.x, __b.x, __builtin_fmaf(__a.y, __b.y, __c));
  return __saturates ? __saturatef(__sum) : __sum;
}
#endif
#endif

#ifdef __TRICC_NO_FMA_F16
#define __TRICC_PAIRWISE(a, op, b) {(float)a.x op (float)b.x, (float)a.y op (float)b.y}
#else
#define __TRICC_PAIRWISE(a, op, b) __builtin_bit_cast(__half2, __TRICC_HALVES(a) op __TRICC_HALVES(b))
#endif
#define __S __half
#define __S2 __half2
#define __TRICC_NAME(before, after) before##half##after
#define __TRICC_PTX_TYPE "f16"
#define __TRICC_ADDS_PAIRS_FROM 600
#define __TRICC_ADDS_ONE_FROM 700
#if defined(__CUDA_NO_HALF_OPERATORS__) || defined(__HIP_NO_HALF_OPERATORS__)
#define __TRICC_NO_OPERATORS
#endif
#include "narrow.h"

#ifndef __TRICC_HIP_NAMES
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(1)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)
#endif
