// Bfloat16, as in <cuda_bf16.h> and <hip/hip_bf16.h>: the upper half of a float.
#pragma once
#pragma clang system_header

#ifndef __TRICC_PRELUDE__
#include <hip/hip_fp16.h>
#endif
#include "bfloat_fma.h"
#include "half.h"

#ifdef __TRICC_HIP_NAMES
#define __TRICC_VENDOR(name) __hip_##name
#else
#define __TRICC_VENDOR(name) __nv_##name
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__
typedef struct __nv_bfloat16 nv_bfloat16;
typedef struct __nv_bfloat162 nv_bfloat162;
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(1)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)
#endif
#define __S __TRICC_VENDOR(bfloat16)
#define __S2 __TRICC_VENDOR(bfloat162)
#define __TRICC_EXPANDED(M, ...) M(__VA_ARGS__)

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 800
#define __TRICC_BFLOAT_INSTRUCTIONS
__device__ inline unsigned short __tricc_convert_to_bfloat(float __x) {
  unsigned short __bits;
  __asm__("cvt.rn.bf16.f32 %0, %1;" : "=h"(__bits) : "f"(__x));
  return __bits;
}
#endif

__host__ __device__ constexpr unsigned short __tricc_bfloat_bits(float __x) {
#ifdef __TRICC_BFLOAT_INSTRUCTIONS
  if (!__builtin_is_constant_evaluated() && !__builtin_constant_p(__x)) return __tricc_convert_to_bfloat(__x);
#endif
  unsigned __u = __builtin_bit_cast(unsigned, __x);
  return __u << 1 > 0xff000000 ? 0x7fff : __u + 0x7fff + (__u >> 16 & 1) >> 16;
}

struct __TRICC_VENDOR(bfloat16_raw) { unsigned short x; };
struct __attribute__((aligned(4))) __TRICC_VENDOR(bfloat162_raw) { unsigned short x, y; };

struct __S {
  unsigned short __value;
  typedef void __is_bfloat;
  __TRICC_EXPANDED(__TRICC_SCALAR_MEMBERS, __S)
  template <class __T, __TRICC_IF(__is_arithmetic(__T))>
  __host__ __device__ constexpr __S(__T __x) : __value(__tricc_bfloat_bits(__tricc_odd_float(__x))) {}
  template <class __T, __TRICC_IF(__is_same(__T, __half)), class = void> __host__ __device__ explicit __S(const __T &__x) : __S((float)__x) {}
  __host__ __device__ constexpr operator float() const { return __builtin_bit_cast(float, (unsigned)__value << 16); }
};
struct __attribute__((aligned(4))) __S2 {
  __TRICC_EXPANDED(__TRICC_PAIR_MEMBERS, __S)
#ifdef __TRICC_AMD_TYPES
  __host__ __device__ operator float2() const { return make_float2(x, y); }
#endif
};

inline namespace __tricc_strict {
__TRICC_YIELDING __S __hfma(__S __a, __S __b, __S __c) {
#ifdef __TRICC_BFLOAT_INSTRUCTIONS
  __asm__("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(__c.__value) : "h"(__a.__value), "h"(__b.__value));
  return __c;
#else
  return __tricc_fma_for_bfloat(__a, __b, __c);
#endif
}
} // namespace __tricc_strict

__TRICC_YIELDING __S2 __hfma2(__S2 __a, __S2 __b, __S2 __c) {
#ifdef __TRICC_BFLOAT_INSTRUCTIONS
  unsigned __sum = __builtin_bit_cast(unsigned, __c);
  __asm__("fma.rn.bf16x2 %0, %1, %2, %0;" : "+r"(__sum) : "r"(__builtin_bit_cast(unsigned, __a)), "r"(__builtin_bit_cast(unsigned, __b)));
  return __builtin_bit_cast(__S2, __sum);
#else
  return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};
#endif
}
__TRICC_YIELDING __S2 __bfloat162bfloat162(__S __x) { return {__x, __x}; }

#define __TRICC_PAIRWISE(a, op, b) {__S((float)a.x op (float)b.x), __S((float)a.y op (float)b.y)}
#define __TRICC_NAME(before, after) before##bfloat16##after
#define __TRICC_PTX_TYPE "bf16"
#define __TRICC_ADDS_PAIRS_FROM 900
#define __TRICC_ADDS_ONE_FROM 900
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __TRICC_NO_OPERATORS
#endif
#include "narrow.h"
