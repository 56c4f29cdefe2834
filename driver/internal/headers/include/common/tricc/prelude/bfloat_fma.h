// The fused multiply-add of bfloat16, for processors without it.
#pragma once

inline namespace __tricc_strict {
// It gives a float that rounds to bfloat16 as the exact result does.
template <class = void> __host__ __device__ inline float __tricc_fma_for_bfloat(float __a, float __b, float __c) {
  float __near = __builtin_fmaf(__a, __b, __c);
  unsigned __bits = __builtin_bit_cast(unsigned, __near);
  if (__builtin_expect((__bits & 0xffff) != 0x8000, true)) return __near;
  // The float is a tie, which what it has lost decides. In doubles, the product and the first difference are exact.
  double __product = (double)__a * (double)__b, __addend = __c;
  double __lost = __builtin_fabs(__product) > __builtin_fabs(__addend) ? __product - __near + __addend : __addend - __near + __product;
  return __builtin_bit_cast(float, __bits + (__lost == 0 ? 0 : __lost > 0 == __near > 0 ? 1 : -1));
}
} // namespace __tricc_strict
