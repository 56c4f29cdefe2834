// The SDK's conversions to and from half ignore the rounding that their names state.
#pragma once
#pragma clang system_header

#include_next <hip/hip_fp16.h>

// A float lies between an integer and any half, so to round twice in one direction does no harm.
#define __TRICC_TO_HALF(T, name, wide, mode) \
  __TRICC_STEP __half __##name##2half##mode(T __x) { return __float2half##mode(__##wide##2float##mode(__x)); }
#define __TRICC_FROM_HALF(T, name, stem, mode, suffix)                                  \
  __device__ T __tricc_##name##mode(float) __asm__("_Z" #stem "_sat" suffix "f.built-in"); \
  __TRICC_STEP T __half2##name##mode(__half __x) { return __tricc_##name##mode(__half2float(__x)); }
#define __TRICC_HALF_TO_INTEGERS(...)                                                                                     \
  __TRICC_FROM_HALF(short, short, 21convert_short, __VA_ARGS__) __TRICC_FROM_HALF(unsigned short, ushort, 22convert_ushort, __VA_ARGS__) \
  __TRICC_FROM_HALF(int, int, 19convert_int, __VA_ARGS__) __TRICC_FROM_HALF(unsigned, uint, 20convert_uint, __VA_ARGS__)  \
  __TRICC_FROM_HALF(long long, ll, 20convert_long, __VA_ARGS__) __TRICC_FROM_HALF(unsigned long long, ull, 21convert_ulong, __VA_ARGS__)
#define __TRICC_HALF_DIRECTION(mode, suffix)                                                            \
  __device__ _Float16 __tricc_half##mode(float) __asm__("_Z16convert_half" suffix "f.built-in"); \
  __TRICC_STEP __half __float2half##mode(float __x) { return __half_raw{__tricc_half##mode(__x)}; }     \
  __TRICC_TO_HALF(short, short, int, mode) __TRICC_TO_HALF(unsigned short, ushort, uint, mode)          \
  __TRICC_TO_HALF(int, int, int, mode) __TRICC_TO_HALF(unsigned, uint, uint, mode)                      \
  __TRICC_TO_HALF(long long, ll, ll, mode) __TRICC_TO_HALF(unsigned long long, ull, ull, mode)          \
  __TRICC_HALF_TO_INTEGERS(mode, suffix)
__TRICC_HALF_TO_INTEGERS(_rn, "_rte")
__TRICC_HALF_DIRECTION(_rz, "_rtz") __TRICC_HALF_DIRECTION(_ru, "_rtp") __TRICC_HALF_DIRECTION(_rd, "_rtn")

#if !defined(__HIP_NO_HALF_CONVERSIONS__)
#include <tricc/prelude/half.h>
#endif
