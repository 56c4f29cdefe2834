// 8-bit floats, as in <cuda_fp8.h> and <hip/hip_fp8.h>. They are only converted, and that in software.
#pragma once
#pragma clang system_header

#include "bfloat.h"

#define __OF __TRICC_VENDOR
typedef unsigned char __OF(fp8_storage_t);
typedef unsigned short __OF(fp8x2_storage_t);
typedef unsigned __OF(fp8x4_storage_t);
#ifdef __TRICC_HIP_NAMES
enum __hip_saturation_t { __HIP_NOSAT, __HIP_SATFINITE };
enum __hip_fp8_interpretation_t { __HIP_E4M3, __HIP_E5M2, __HIP_E4M3_FNUZ, __HIP_E5M2_FNUZ };
#else
#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
#endif

// A format, by its number above. Only E5M2 has infinities. AMD's FNUZ formats have their one NaN in place of -0.
struct __tricc_fp8 {
  bool __fnuz;
  unsigned __fraction, __bias, __greatest;
  __host__ __device__ constexpr __tricc_fp8(int __kind)
      : __fnuz(__kind & 2), __fraction(__kind & 1 ? 2 : 3), __bias((__kind & 1 ? 15 : 7) + __fnuz), __greatest(__fnuz ? 0x7f : __kind & 1 ? 0x7b : 0x7e) {}

  __host__ __device__ unsigned __encode(float __x, bool __saturates = true) const {
    unsigned __bits = __builtin_bit_cast(unsigned, __x), __size = __bits & 0x7fffffff, __least = 128 - __bias;
    if (__size + __fnuz > 0x7f800000) return __fnuz ? 0x80 : 0x7f;
    unsigned __exponent = __size >> 23, __lacking = __exponent < __least ? __least - __exponent : 0;
    unsigned __digits = __size & 0x7fffff | 0x800000, __dropped = 23 - __fraction + (__lacking < 8 ? __lacking : 8);
    unsigned __code = (__exponent + __lacking - __least << __fraction) + (__digits + (1 << __dropped - 1) - 1 + (__digits >> __dropped & 1) >> __dropped);
    if (__code > __greatest) __code = __greatest + !__saturates;
    return __fnuz && __code == 0 ? 0 : __code | __bits >> 31 << 7;
  }

  __host__ __device__ float __decode(unsigned char __code) const {
    unsigned __size = __code & 0x7f, __bits = (__size << 23 - __fraction) + (127 - __bias << 23);
    if (__size >> __fraction == 0) __bits = __builtin_bit_cast(unsigned, __size * __builtin_bit_cast(float, 128 - __bias - __fraction << 23));
    if (__fnuz ? __code == 0x80 : __size > __greatest) __bits = __size == 0x7c ? 0x7f800000 : 0x7fc00000;
    return __builtin_bit_cast(float, __bits | (unsigned)__code >> 7 << 31);
  }
};

// `value` is an expression of __x. A `Pair` is two of `One`.
#define __TRICC_TO_FP8(name, One, Pair, value)                                                                                       \
  __TRICC_YIELDING unsigned char __OF(cvt_##name##_to_fp8)(One __x, __OF(saturation_t) __how, __OF(fp8_interpretation_t) __kind) {      \
    return __tricc_fp8(__kind).__encode(value, __how);                                                                               \
  }                                                                                                                                  \
  __TRICC_YIELDING unsigned short __OF(cvt_##name##2_to_fp8x2)(Pair __x, __OF(saturation_t) __how, __OF(fp8_interpretation_t) __kind) { \
    struct { One x, y; } __v; __builtin_memcpy(&__v, &__x, sizeof __v);                                                                  \
    return __OF(cvt_##name##_to_fp8)(__v.x, __how, __kind) | __OF(cvt_##name##_to_fp8)(__v.y, __how, __kind) << 8;                     \
  }
__TRICC_TO_FP8(float, float, float2, __x)
__TRICC_TO_FP8(double, double, double2, __tricc_odd_float(__x))
__TRICC_TO_FP8(halfraw, __half_raw, __half2_raw, __half(__x))
__TRICC_TO_FP8(bfloat16raw, __OF(bfloat16_raw), __OF(bfloat162_raw), __OF(bfloat16)(__x))
__TRICC_YIELDING __half_raw __OF(cvt_fp8_to_halfraw)(unsigned char __x, __OF(fp8_interpretation_t) __kind) {
  return __half(__tricc_fp8(__kind).__decode(__x));
}
__TRICC_YIELDING __half2_raw __OF(cvt_fp8x2_to_halfraw2)(unsigned short __x, __OF(fp8_interpretation_t) __kind) {
  return __floats2half2_rn(__tricc_fp8(__kind).__decode(__x), __tricc_fp8(__kind).__decode(__x >> 8));
}

// HIP's convert to and from numbers without a cast.
#ifdef __TRICC_AMD_TYPES
#define __TRICC_EXPLICIT __host__ __device__
#else
#define __TRICC_EXPLICIT __host__ __device__ explicit
#endif

#define __TRICC_FP8_TYPES(One, Two, Four, kind)                                                                               \
  struct One {                                                                                                                \
    unsigned char __x;                                                                                                        \
    One() = default;                                                                                                          \
    template <class __T, __TRICC_IF(__is_arithmetic(__T))>                                                                    \
    __TRICC_EXPLICIT One(__T __v) : __x(__tricc_fp8(kind).__encode(__tricc_odd_float(__v))) {}                                \
    __TRICC_EXPLICIT One(__half __v) : One((float)__v) {}                                                                     \
    __TRICC_EXPLICIT One(__OF(bfloat16) __v) : One((float)__v) {}                                                              \
    __TRICC_EXPLICIT operator float() const { return __tricc_fp8(kind).__decode(__x); }                                       \
    __host__ __device__ explicit operator double() const { return (float)*this; }                                             \
    __host__ __device__ explicit operator bool() const { return (float)*this != 0; }                                          \
    __host__ __device__ explicit operator __half() const { return (float)*this; }                                             \
    __host__ __device__ explicit operator __OF(bfloat16)() const { return (float)*this; }                                      \
    template <class __T, __TRICC_IF(__is_integral(__T))>                                                                      \
    __host__ __device__ explicit operator __T() const { return __tricc_truncate<__T>((float)*this); }                         \
  };                                                                                                                          \
  struct Two {                                                                                                                \
    unsigned short __x;                                                                                                       \
    Two() = default;                                                                                                          \
    template <class __T, class = decltype(__T::y)> __TRICC_EXPLICIT Two(const __T &__v) : __x(One(__v.x).__x | One(__v.y).__x << 8) {} \
    __TRICC_EXPLICIT operator float2() const { return make_float2(__tricc_fp8(kind).__decode(__x), __tricc_fp8(kind).__decode(__x >> 8)); } \
    __TRICC_EXPLICIT operator __half2() const { return __float22half2_rn(operator float2()); }                                \
  };                                                                                                                          \
  struct Four {                                                                                                               \
    unsigned __x;                                                                                                             \
    Four() = default;                                                                                                         \
    template <class __T> __TRICC_EXPLICIT Four(const __T &__low, const __T &__high) : __x(Two(__low).__x | (unsigned)Two(__high).__x << 16) {} \
    template <class __T, class = decltype(__T::w)>                                                                            \
    __TRICC_EXPLICIT Four(const __T &__v) : __x(Two(__v).__x | One(__v.z).__x << 16 | (unsigned)One(__v.w).__x << 24) {}      \
    __TRICC_EXPLICIT operator float4() const {                                                                                \
      __tricc_fp8 __format = kind;                                                                                            \
      return make_float4(__format.__decode(__x), __format.__decode(__x >> 8), __format.__decode(__x >> 16), __format.__decode(__x >> 24)); \
    }                                                                                                                         \
  };
#define __TRICC_FP8(name, kind) __TRICC_FP8_TYPES(__OF(fp8_##name), __OF(fp8x2_##name), __OF(fp8x4_##name), kind)
__TRICC_FP8(e4m3, 0)
__TRICC_FP8(e5m2, 1)
#ifdef __TRICC_HIP_NAMES
__TRICC_FP8(e4m3_fnuz, 2)
__TRICC_FP8(e5m2_fnuz, 3)
#endif
#undef __OF
