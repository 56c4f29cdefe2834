// HIP's older bfloat16, which rocBLAS takes. A float becomes one only by a cast or an assignment.
#pragma once
#pragma clang system_header

#include <tricc/prelude/bfloat.h>

struct hip_bfloat16 {
  unsigned short data;
  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __host__ __device__ explicit hip_bfloat16(float __x) : data(__tricc_bfloat_bits(__x)) {}
  __host__ __device__ explicit hip_bfloat16(float __x, truncate_t) : data(__builtin_bit_cast(unsigned, __x) >> 16 | (__x != __x)) {}
  __host__ __device__ hip_bfloat16 &operator=(float __x) { return *this = hip_bfloat16(__x); }
  __host__ __device__ operator float() const { return __builtin_bit_cast(float, (unsigned)data << 16); }
  template <class... __How> __host__ __device__ static hip_bfloat16 round_to_bfloat16(float __x, __How... __how) { return hip_bfloat16(__x, __how...); }
};

#define __B hip_bfloat16
#define __TRICC_OLD_BFLOAT(op)                                                            \
  __TRICC_YIELDING __B operator op(__B __a, __B __b) { return __B((float)__a op (float)__b); } \
  __TRICC_YIELDING __B &operator op##=(__B &__a, __B __b) { return __a = __a op __b; }
#define __TRICC_OLD_BFLOAT_SIGN(op)                                                       \
  __TRICC_OLD_BFLOAT(op)                                                                  \
  __TRICC_YIELDING __B operator op(__B __a) { return __B(op(float) __a); }                \
  __TRICC_YIELDING __B &operator op##op(__B &__a) { return __a = __a op 1.0f; }           \
  __TRICC_YIELDING __B operator op##op(__B &__a, int) { __B __old = __a; return op##op __a, __old; }
__TRICC_OLD_BFLOAT_SIGN(+) __TRICC_OLD_BFLOAT_SIGN(-) __TRICC_OLD_BFLOAT(*) __TRICC_OLD_BFLOAT(/)

namespace std {
__TRICC_YIELDING bool isinf(__B __a) { return (__a.data & 0x7fff) == 0x7f80; }
__TRICC_YIELDING bool isnan(__B __a) { return (__a.data & 0x7fff) > 0x7f80; }
__TRICC_YIELDING bool iszero(__B __a) { return (__a.data & 0x7fff) == 0; }
} // namespace std
#undef __B
