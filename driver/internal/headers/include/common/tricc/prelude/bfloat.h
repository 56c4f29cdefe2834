// Bfloat16, as in <cuda_bf16.h> and <hip/hip_bf16.h>: the upper half of a float.
#pragma once
#pragma clang system_header

#include "half.h"

#ifdef __TRICC_HIP__
#define __TRICC_BFLOAT __hip_bfloat16
#define __TRICC_BFLOAT2 __hip_bfloat162
#else
#define __TRICC_BFLOAT __nv_bfloat16
#define __TRICC_BFLOAT2 __nv_bfloat162
typedef struct __nv_bfloat16 nv_bfloat16;
typedef struct __nv_bfloat162 nv_bfloat162;
#endif

struct __TRICC_BFLOAT {
  unsigned short __bits;
  __TRICC_BFLOAT() = default;
  __host__ __device__ __TRICC_BFLOAT(float __x) {
    unsigned __u = __builtin_bit_cast(unsigned, __x);
    __bits = __u << 1 > 0xff000000 ? 0x7fff : __u + 0x7fff + (__u >> 16 & 1) >> 16;
  }
  // The double and the float are rounded to odd, so that the result is rounded as if once.
  template <class __T, class = char[__is_arithmetic(__T) ? 1 : -1]> __host__ __device__ __TRICC_BFLOAT(__T __x) {
    double __wide = __x;
    if (__is_integral(__T) && sizeof(__T) == 8 && __builtin_fabs(__wide) >= 0x1p53)
      __wide = (__T)(((unsigned long long)__x | ((unsigned long long)__x & 0x7ff) + 0x7ff) & ~0x7ffull);
    float __near = __wide;
    double __excess = __builtin_fabs((double)__near) - __builtin_fabs(__wide);
    *this = __builtin_bit_cast(float, __builtin_bit_cast(unsigned, __near) - (__excess > 0) | (__excess > 0 || __excess < 0));
  }
  __host__ __device__ operator float() const { return __builtin_bit_cast(float, (unsigned)__bits << 16); }
};
struct __align__(4) __TRICC_BFLOAT2 {
  __TRICC_BFLOAT x, y;
};

#define __B __TRICC_BFLOAT
#define __B2 __TRICC_BFLOAT2
__TRICC_HALF float __bfloat162float(__B __x) { return __x; }
__TRICC_HALF __B __float2bfloat16(float __x) { return __x; }
__TRICC_HALF __B __float2bfloat16_rn(float __x) { return __x; }
__TRICC_HALF __B __double2bfloat16(double __x) { return __x; }
__TRICC_REINTERPRET(__bfloat16_as_ushort, unsigned short, __B)
__TRICC_REINTERPRET(__ushort_as_bfloat16, __B, unsigned short)
__TRICC_HALF __B2 __halves2bfloat162(__B __x, __B __y) { return {__x, __y}; }
__TRICC_HALF __B2 __bfloat162bfloat162(__B __x) { return {__x, __x}; }
__TRICC_HALF __B2 __float2bfloat162_rn(float __x) { return {__x, __x}; }
__TRICC_HALF __B2 __floats2bfloat162_rn(float __x, float __y) { return {__x, __y}; }
__TRICC_HALF __B2 __float22bfloat162_rn(float2 __v) { return {__v.x, __v.y}; }
__TRICC_HALF float2 __bfloat1622float2(__B2 __v) { return make_float2(__v.x, __v.y); }
__TRICC_HALF float __low2float(__B2 __v) { return __v.x; }
__TRICC_HALF float __high2float(__B2 __v) { return __v.y; }

#define __TRICC_BFLOAT_OPERATOR(op, name, pairs)                                                       \
  __TRICC_HALF __B name(__B __a, __B __b) { return (float)__a op (float)__b; }                         \
  __TRICC_HALF __B2 pairs(__B2 __a, __B2 __b) { return {name(__a.x, __b.x), name(__a.y, __b.y)}; }     \
  __TRICC_HALF __B operator op(__B __a, __B __b) { return name(__a, __b); }                            \
  __TRICC_HALF __B2 operator op(__B2 __a, __B2 __b) { return pairs(__a, __b); }                        \
  __TRICC_HALF __B &operator op##=(__B &__a, __B __b) { return __a = __a op __b; }                     \
  __TRICC_HALF __B2 &operator op##=(__B2 &__a, __B2 __b) { return __a = __a op __b; }
__TRICC_BFLOAT_OPERATOR(+, __hadd, __hadd2)
__TRICC_BFLOAT_OPERATOR(-, __hsub, __hsub2)
__TRICC_BFLOAT_OPERATOR(*, __hmul, __hmul2)
__TRICC_BFLOAT_OPERATOR(/, __hdiv, __h2div)
#undef __B
#undef __B2
