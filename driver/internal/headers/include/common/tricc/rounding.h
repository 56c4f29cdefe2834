// The intrinsics of CUDA and HIP whose names state a rounding, for the prelude and the SDKs alike.
// HIP's SDK rounds many of them the wrong way, and clang would fuse or approximate the SDKs' under fast maths.
#pragma once

// Overload resolution prefers a function with this attribute to the SDK's own.
#define __TRICC_PREFERRED __attribute__((device, enable_if(true, "")))
#define __TRICC_STEP static inline __attribute__((always_inline)) __TRICC_PREFERRED

// tricc takes the options of fast maths off the functions in here. Clang ignores the pragma for that on a GPU.
inline namespace __tricc_strict {

#ifdef __NVPTX__

// LLVM takes NVIDIA's built-ins for plain arithmetic, but neither it nor ptxas changes these.
__attribute__((device)) int __tricc_reflect(const char *) __asm__("__nvvm_reflect");
#define __TRICC_PTX_float(op, operands, ...)                                 \
  if (__tricc_reflect("__CUDA_FTZ")) __asm__(op ".ftz.f32 " operands : "=f"(__r) : __VA_ARGS__); \
  else __asm__(op ".f32 " operands : "=f"(__r) : __VA_ARGS__);
#define __TRICC_PTX_double(op, operands, ...) __asm__(op ".f64 " operands : "=d"(__r) : __VA_ARGS__);
#define __TRICC_UNARY_STEP(T, t, name, op, mode) \
  __TRICC_STEP T name(T __x) { T __r; __TRICC_PTX_##T(#op mode, "%0, %1;", #t(__x)) return __r; }
#define __TRICC_BINARY_STEP(T, t, name, op, mode) \
  __TRICC_STEP T name(T __x, T __y) { T __r; __TRICC_PTX_##T(#op mode, "%0, %1, %2;", #t(__x), #t(__y)) return __r; }
#define __TRICC_STEPS(T, t, fused, suffix, mode)                                                                      \
  __TRICC_BINARY_STEP(T, t, __##t##add##suffix, add, mode) __TRICC_BINARY_STEP(T, t, __##t##sub##suffix, sub, mode)   \
  __TRICC_BINARY_STEP(T, t, __##t##mul##suffix, mul, mode) __TRICC_BINARY_STEP(T, t, __##t##div##suffix, div, mode)   \
  __TRICC_UNARY_STEP(T, t, __##t##rcp##suffix, rcp, mode) __TRICC_UNARY_STEP(T, t, __##t##sqrt##suffix, sqrt, mode)   \
  __TRICC_STEP T fused##suffix(T __x, T __y, T __z) {                                                                 \
    T __r;                                                                                                            \
    __TRICC_PTX_##T("fma" mode, "%0, %1, %2, %3;", #t(__x), #t(__y), #t(__z)) return __r;                             \
  }
#define __TRICC_ROUNDED(suffix, mode) __TRICC_STEPS(float, f, __fmaf, suffix, mode) __TRICC_STEPS(double, d, __fma, suffix, mode)
__TRICC_ROUNDED(_rn, ".rn") __TRICC_ROUNDED(_rz, ".rz") __TRICC_ROUNDED(_ru, ".rp") __TRICC_ROUNDED(_rd, ".rm")

#else

// A caller's own arithmetic may be regrouped with whatever LLVM can see into.
template <class __T> static inline __attribute__((device, always_inline)) __T __tricc_apart(__T __x) {
#if defined(__FAST_MATH__) && defined(__SPIRV__)
  return *(volatile __T *)&__x;
#elif defined(__FAST_MATH__)
  __asm__("" : "+v"(__x));
#endif
  return __x;
}
#define __TRICC_STEPS(T, t, fused, builtin)                                                                    \
  __attribute__((device)) T __tricc_sqrt(T) __asm__("_Z4sqrt" #t);                                             \
  __TRICC_STEP T __##t##add_rn(T __x, T __y) { return __tricc_apart(__x + __y); }                              \
  __TRICC_STEP T __##t##sub_rn(T __x, T __y) { return __tricc_apart(__x - __y); }                              \
  __TRICC_STEP T __##t##mul_rn(T __x, T __y) { return __tricc_apart(__x * __y); }                              \
  __TRICC_STEP T __##t##div_rn(T __x, T __y) { return __tricc_apart(__x / __y); }                              \
  __TRICC_STEP T __##t##rcp_rn(T __x) { return __tricc_apart(1 / __x); }                                       \
  __TRICC_STEP T __##t##sqrt_rn(T __x) { return __tricc_apart(__tricc_sqrt(__x)); }                            \
  __TRICC_STEP T fused(T __x, T __y, T __z) { return __tricc_apart(builtin(__x, __y, __z)); }
__TRICC_STEPS(float, f, __fmaf_rn, __builtin_fmaf)
__TRICC_STEPS(double, d, __fma_rn, __builtin_fma)

// HIP's SDK has these only on request.
#if !defined(__TRICC_ONLY_COMMON) || defined(OCML_BASIC_ROUNDED_OPERATIONS)
// __mode is the number that the mode register has for a direction: 1 up, 2 down, 3 towards zero.
#ifdef __SPIRV__
// The sum of two numbers; __x becomes what its rounding lost.
template <class __T> __attribute__((device)) inline __T __tricc_split_sum(__T &__x, __T __y) {
  __T __sum = __x + __y, __part = __sum - __x;
  __x = (__x - (__sum - __part)) + (__y - __part);
  return __sum;
}
// SPIR-V rounds only to the nearest. So this finds the sign of that error, on operands that are scaled so that nothing underflows, and steps from there.
template <int __mode, class __T> __attribute__((device)) inline __T __tricc_fused(__T __x, __T __y, __T __z) {
  __T __r = __mode == 2 ? -fma(-__x, __y, -__z) : fma(__x, __y, __z); // for the sign of an exact zero
  if (!__mode || __x == 0 || __y == 0 || !__builtin_isfinite(__x) || !__builtin_isfinite(__y) || !__builtin_isfinite(__z)) return __r;
  const int __far = 15 * sizeof __r;
  int __l, __m, __n;
  __T __a = frexp(__x, &__l), __b = frexp(__y, &__m), __c = frexp(__z, &__n), __error = __a * __b;
  if (int __gap = __n - __l - __m; __z == 0 || __gap < __far) {
    __c = ldexp(__c, __gap < -__far ? -__far : __gap);
    __T __nearest = fma(__a, __b, __c), __high = __error, __low = fma(__a, __b, -__high), __scaled = ldexp(__r, -__l - __m);
    __T __total = __tricc_split_sum(__high, __tricc_split_sum(__low, __c));
    __error = __nearest != __scaled ? __nearest - __scaled : (__total - __nearest) + __high + __low;
  }
  typedef decltype(__builtin_choose_expr(sizeof __r == 4, 0, 0ll)) __Bits;
  __Bits __bits = __builtin_bit_cast(__Bits, __r);
  __T __beyond = __bits < 0 ? -__error : __error;
  return __builtin_bit_cast(__T, __bits + (__mode == (__bits < 0 ? 2 : 1) ? __beyond > 0 : -(__beyond < 0)));
}
#else
// It is set within one statement, since LLVM would move other arithmetic in between.
#if defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__) || defined(__GFX9__)
#define __TRICC_IN_MODE(instruction) "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), %4\n" instruction " %0, %1, %2, %3\ns_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 4), 0\ns_nop 1"
#else
#define __TRICC_IN_MODE(instruction) "s_round_mode %4\n" instruction " %0, %1, %2, %3\ns_round_mode 0"
#endif
template <int __mode, class __T> __attribute__((device)) inline __T __tricc_fused(__T __x, __T __y, __T __z) {
  __T __r;
  if constexpr (sizeof __r == 4) __asm__(__TRICC_IN_MODE("v_fma_f32") : "=v"(__r) : "v"(__x), "v"(__y), "v"(__z), "n"(5 * __mode));
  else __asm__(__TRICC_IN_MODE("v_fma_f64") : "=v"(__r) : "v"(__x), "v"(__y), "v"(__z), "n"(5 * __mode));
  return __r;
}
#endif

// Steps from the nearest quotient __q of __x and __y if that went the wrong way. The operands are scaled, so that the remainder cannot underflow.
template <int __mode, class __T> __attribute__((device)) inline __T __tricc_quotient(__T __q, __T __x, __T __y) {
  if (__x == 0 || __y == 0 || !__builtin_isfinite(__x) || !__builtin_isfinite(__y)) return __q;
  int __m, __n;
  __T __a = __builtin_fabs(frexp(__x, &__m)), __b = __builtin_fabs(frexp(__y, &__n));
  __T __rest = __tricc_fused<0, __T>(-ldexp((__T)__builtin_fabs(__q), __n - __m), __b, __a);
  bool __outwards = __mode == (__x < 0 == __y < 0 ? 1 : 2);
  typedef decltype(__builtin_choose_expr(sizeof __q == 4, 0, 0ll)) __Bits;
  return __builtin_bit_cast(__T, __builtin_bit_cast(__Bits, __q) + (__outwards ? __rest > 0 : -(__rest < 0)));
}
#define __TRICC_DIRECTED(T, t, fused, suffix, mode)                                                                        \
  __TRICC_STEP T fused##suffix(T __x, T __y, T __z) { return __tricc_fused<mode>(__x, __y, __z); }                         \
  __TRICC_STEP T __##t##add##suffix(T __x, T __y) { return __tricc_fused<mode, T>(__x, 1, __y); }                          \
  __TRICC_STEP T __##t##sub##suffix(T __x, T __y) { return __tricc_fused<mode, T>(__y, -1, __x); }                         \
  __TRICC_STEP T __##t##mul##suffix(T __x, T __y) { return __tricc_fused<mode, T>(__x, __y, mode == 2 ? 0.0 : -0.0); }     \
  __TRICC_STEP T __##t##div##suffix(T __x, T __y) { return __tricc_quotient<mode>(__x / __y, __x, __y); }                  \
  __TRICC_STEP T __##t##rcp##suffix(T __x) { return __##t##div##suffix(1, __x); }                                          \
  __TRICC_STEP T __##t##sqrt##suffix(T __x) { T __r = __tricc_sqrt(__x); return __tricc_quotient<mode>(__r, __x, __r); }
#define __TRICC_ROUNDED(suffix, mode) __TRICC_DIRECTED(float, f, __fmaf, suffix, mode) __TRICC_DIRECTED(double, d, __fma, suffix, mode)
__TRICC_ROUNDED(_ru, 1) __TRICC_ROUNDED(_rd, 2) __TRICC_ROUNDED(_rz, 3)
#endif

#endif

__TRICC_STEP float __frsqrt_rn(float __x) { return __drcp_rn(__dsqrt_rn(__x)); }

} // namespace __tricc_strict

// OpenCL has each conversion in each direction of rounding. Those to integers saturate, and turn NaN into 0.
// libdevice's are right.
#ifndef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#define __TRICC_CONVERSION(To, name, From, stem, letter)                      \
  __TRICC_PREFERRED To name##_rn(From) __asm__("_Z" #stem "_rte" #letter ".built-in");    \
  __TRICC_PREFERRED To name##_rz(From) __asm__("_Z" #stem "_rtz" #letter ".built-in");    \
  __TRICC_PREFERRED To name##_ru(From) __asm__("_Z" #stem "_rtp" #letter ".built-in");    \
  __TRICC_PREFERRED To name##_rd(From) __asm__("_Z" #stem "_rtn" #letter ".built-in");
#define __TRICC_CONVERSIONS(T, letter, stem)                                              \
  __TRICC_CONVERSION(int, __##T##2int, T, 19convert_int_sat, letter)                      \
  __TRICC_CONVERSION(unsigned, __##T##2uint, T, 20convert_uint_sat, letter)               \
  __TRICC_CONVERSION(long long, __##T##2ll, T, 20convert_long_sat, letter)                \
  __TRICC_CONVERSION(unsigned long long, __##T##2ull, T, 21convert_ulong_sat, letter)     \
  __TRICC_CONVERSION(T, __int2##T, int, stem, i)                                          \
  __TRICC_CONVERSION(T, __uint2##T, unsigned, stem, j)                                    \
  __TRICC_CONVERSION(T, __ll2##T, long long, stem, l)                                     \
  __TRICC_CONVERSION(T, __ull2##T, unsigned long long, stem, m)
__TRICC_CONVERSIONS(float, f, 17convert_float)
__TRICC_CONVERSIONS(double, d, 18convert_double)
__TRICC_CONVERSION(float, __double2float, double, 17convert_float, d)
#endif
