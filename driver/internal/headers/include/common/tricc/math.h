// C's mathematics, as other names for OpenCL's built-in functions.
#pragma once

#include "dialect.h"

// Declares name and namef. `stem` is the start of the built-in's mangled name. R, PARAMETERS and
// MANGLED are macros of the floating type, or of its letter.
#define __TRICC_FUNCTION(name, stem, R, PARAMETERS, MANGLED)                                      \
  __TRICC_DEVICE R(double) name PARAMETERS(double) __asm__("_Z" #stem MANGLED("d"));              \
  __TRICC_DEVICE R(float) name##f PARAMETERS(float) __asm__("_Z" #stem MANGLED("f"));             \
  __TRICC_CXX(__TRICC_DEVICE R(float) name PARAMETERS(float) __asm__("_Z" #stem MANGLED("f"));)  \
  __TRICC_HOST(R(double) name PARAMETERS(double)) __TRICC_HOST(R(float) name##f PARAMETERS(float))

#define __TRICC_SAME(T) T
#define __TRICC_INT(T) int
#define __TRICC_X(T) (T)
#define __TRICC_XY(T) (T, T)
#define __TRICC_XYZ(T) (T, T, T)
#define __TRICC_XN(T) (T, int)
#define __TRICC_XP(T) (T, T *)
#define __TRICC_XPN(T) (T, int *)
#define __TRICC_XYPN(T) (T, T, int *)
#ifdef __SPIRV__
#define __TRICC_GENERIC "PU3AS4"
#else
#define __TRICC_GENERIC "P"
#endif
#define __TRICC_MANGLED_XY(t) t t
#define __TRICC_MANGLED_XYZ(t) t t t
#define __TRICC_MANGLED_XN(t) t "i"
#define __TRICC_MANGLED_XP(t) t __TRICC_GENERIC t
#define __TRICC_MANGLED_XPN(t) t __TRICC_GENERIC "i"
#define __TRICC_MANGLED_XYPN(t) t __TRICC_MANGLED_XPN(t)

// M(name, stem) for the functions of the C library, by their parameters.
#define __TRICC_EACH_UNARY(M)                                                                      \
  M(acos, 4acos) M(acosh, 5acosh) M(asin, 4asin) M(asinh, 5asinh) M(atan, 4atan) M(atanh, 5atanh)  \
  M(cbrt, 4cbrt) M(ceil, 4ceil) M(cos, 3cos) M(cosh, 4cosh) M(erf, 3erf) M(erfc, 4erfc)            \
  M(exp, 3exp) M(exp2, 4exp2) M(exp10, 5exp10) M(expm1, 5expm1) M(fabs, 4fabs) M(floor, 5floor)    \
  M(lgamma, 6lgamma) M(log, 3log) M(log10, 5log10) M(log1p, 5log1p) M(log2, 4log2) M(logb, 4logb)  \
  M(nearbyint, 4rint) M(rint, 4rint) M(round, 5round) M(sin, 3sin) M(sinh, 4sinh) M(sqrt, 4sqrt)   \
  M(tan, 3tan) M(tanh, 4tanh) M(tgamma, 6tgamma) M(trunc, 5trunc)                                  \
  M(cospi, 5cospi) M(rsqrt, 5rsqrt) M(sinpi, 5sinpi)
#define __TRICC_EACH_BINARY(M)                                                                     \
  M(atan2, 5atan2) M(copysign, 8copysign) M(fdim, 4fdim) M(fmax, 4fmax) M(fmin, 4fmin)             \
  M(fmod, 4fmod) M(hypot, 5hypot) M(nextafter, 9nextafter) M(pow, 3pow) M(remainder, 9remainder)

#ifdef __cplusplus
// As in <cmath>, integers and mixed arguments are taken as doubles.
template <class __T> struct __tricc_number { static const bool value = __is_arithmetic(__T); };
template <bool> struct __tricc_promotion {};
template <> struct __tricc_promotion<true> { typedef double type; };
#define __TRICC_PROMOTED(T, U) \
  __TRICC_DEVICE inline typename __tricc_promotion<__tricc_number<T>::value && __tricc_number<U>::value>::type
#endif

#define __TRICC_UNARY(name, stem)                                                   \
  __TRICC_FUNCTION(name, stem, __TRICC_SAME, __TRICC_X, __TRICC_SAME)               \
  __TRICC_CXX(template <class __T> __TRICC_PROMOTED(__T, __T) name(__T __x) { return name((double)__x); })
#define __TRICC_BINARY(name, stem)                                                                      \
  __TRICC_FUNCTION(name, stem, __TRICC_SAME, __TRICC_XY, __TRICC_MANGLED_XY)                            \
  __TRICC_CXX(template <class __T, class __U> __TRICC_PROMOTED(__T, __U) name(__T __x, __U __y) {       \
    return name((double)__x, (double)__y);                                                              \
  })

__TRICC_EACH_UNARY(__TRICC_UNARY)
__TRICC_EACH_BINARY(__TRICC_BINARY)
__TRICC_FUNCTION(fma, 3fma, __TRICC_SAME, __TRICC_XYZ, __TRICC_MANGLED_XYZ)
__TRICC_FUNCTION(ldexp, 5ldexp, __TRICC_SAME, __TRICC_XN, __TRICC_MANGLED_XN)
__TRICC_FUNCTION(scalbn, 5ldexp, __TRICC_SAME, __TRICC_XN, __TRICC_MANGLED_XN)
__TRICC_FUNCTION(modf, 4modf, __TRICC_SAME, __TRICC_XP, __TRICC_MANGLED_XP)
__TRICC_FUNCTION(frexp, 5frexp, __TRICC_SAME, __TRICC_XPN, __TRICC_MANGLED_XPN)
__TRICC_FUNCTION(remquo, 6remquo, __TRICC_SAME, __TRICC_XYPN, __TRICC_MANGLED_XYPN)
#ifdef __cplusplus
template <class __T, class __U, class __V>
__TRICC_DEVICE inline typename __tricc_promotion<__is_arithmetic(__T) && __is_arithmetic(__U) && __is_arithmetic(__V)>::type fma(__T __x, __U __y, __V __z) {
  return fma((double)__x, (double)__y, (double)__z);
}
#endif

#define __TRICC_SCALBLN(T, name) \
  __TRICC_INLINE T name(T __x, long __n) { return (T)ldexp(__x, __n < -9999 ? -9999 : __n > 9999 ? 9999 : (int)__n); }
__TRICC_SCALBLN(double, scalbln) __TRICC_SCALBLN(float, scalblnf) __TRICC_CXX(__TRICC_SCALBLN(float, scalbln))

#define __TRICC_TO_INTEGER(R, name, rounding)                                        \
  __TRICC_INLINE R name(double __x) { return (R)rounding(__x); }                     \
  __TRICC_INLINE R name##f(float __x) { return (R)rounding##f(__x); }                \
  __TRICC_CXX(__TRICC_INLINE R name(float __x) { return (R)rounding##f(__x); })      \
  __TRICC_HOST(R name(double)) __TRICC_HOST(R name##f(float))
__TRICC_TO_INTEGER(long, lrint, rint)
__TRICC_TO_INTEGER(long, lround, round)
__TRICC_TO_INTEGER(long long, llrint, rint)
__TRICC_TO_INTEGER(long long, llround, round)

#ifdef __CUDACC__
// Of a NaN, CUDA gives the least int, and OpenCL the greatest.
__TRICC_DEVICE int __tricc_opencl_ilogb(double) __asm__("_Z5ilogbd");
__TRICC_DEVICE int __tricc_opencl_ilogb(float) __asm__("_Z5ilogbf");
#define __tricc_ilogb(x) (__builtin_isnan(x) ? -__INT_MAX__ - 1 : __tricc_opencl_ilogb(x))
#define __tricc_ilogbf __tricc_ilogb
__TRICC_TO_INTEGER(int, ilogb, __tricc_ilogb)
#else
__TRICC_FUNCTION(ilogb, 5ilogb, __TRICC_INT, __TRICC_X, __TRICC_SAME)
#endif

#ifdef __NVPTX__ // where the two would each reduce the argument
__TRICC_DEVICE double __tricc_sincos(double, double *) __asm__("_Z6sincosdPd" __TRICC_BESIDE_SHIMS);
__TRICC_DEVICE float __tricc_sincosf(float, float *) __asm__("_Z6sincosfPf" __TRICC_BESIDE_SHIMS);
__TRICC_INLINE void sincos(double __x, double *__sine, double *__cosine) { *__sine = __tricc_sincos(__x, __cosine); }
__TRICC_INLINE void sincosf(float __x, float *__sine, float *__cosine) { *__sine = __tricc_sincosf(__x, __cosine); }
#else
__TRICC_INLINE void sincos(double __x, double *__sine, double *__cosine) { *__sine = sin(__x), *__cosine = cos(__x); }
__TRICC_INLINE void sincosf(float __x, float *__sine, float *__cosine) { *__sine = sinf(__x), *__cosine = cosf(__x); }
#endif

__TRICC_INLINE double nan(const char *__tag) { return (void)__tag, __builtin_nan(""); }
__TRICC_INLINE float nanf(const char *__tag) { return (void)__tag, __builtin_nanf(""); }

__TRICC_INLINE int abs(int __x) { return __x < 0 ? -__x : __x; }
__TRICC_INLINE long labs(long __x) { return __x < 0 ? -__x : __x; }
__TRICC_INLINE long long llabs(long long __x) { return __x < 0 ? -__x : __x; }

// The numbers are those of the GNU C library, whose <math.h> names them for CUDA and HIP.
#define __TRICC_CLASS(x) __builtin_fpclassify(0, 1, 4, 3, 2, x)
#ifndef __device__
#define FP_NAN 0
#define FP_INFINITE 1
#define FP_ZERO 2
#define FP_SUBNORMAL 3
#define FP_NORMAL 4
#endif

#ifdef __cplusplus
__TRICC_INLINE long abs(long __x) { return labs(__x); }
__TRICC_INLINE long long abs(long long __x) { return llabs(__x); }
#define __TRICC_CLASSIFY(T)                                                   \
  __TRICC_INLINE T abs(T __x) { return fabs(__x); }                           \
  __TRICC_INLINE bool isfinite(T __x) { return __builtin_isfinite(__x); }     \
  __TRICC_INLINE bool isinf(T __x) { return __builtin_isinf(__x); }           \
  __TRICC_INLINE bool isnan(T __x) { return __builtin_isnan(__x); }           \
  __TRICC_INLINE bool isnormal(T __x) { return __builtin_isnormal(__x); }     \
  __TRICC_INLINE bool signbit(T __x) { return __builtin_signbit(__x); }       \
  __TRICC_INLINE int fpclassify(T __x) { return __TRICC_CLASS(__x); }         \
  __TRICC_EACH_RELATION(__TRICC_QUIET, T)
#define __TRICC_QUIET(name, T) __TRICC_INLINE bool name(T __x, T __y) { return __builtin_##name(__x, __y); }
#define __TRICC_EACH_RELATION(M, T) M(isgreater, T) M(isgreaterequal, T) M(isless, T) M(islessequal, T) M(islessgreater, T) M(isunordered, T)
__TRICC_CLASSIFY(float)
__TRICC_CLASSIFY(double)

// In CUDA and HIP, device code would otherwise get the constexpr functions of the host's <cmath>.
#define __TRICC_USING(name, ...) using ::name; using ::name##f;
#define __TRICC_USING_ONE(name, ...) using ::name;
#define __TRICC_USING_MATHEMATICS                                                                                             \
  __TRICC_EACH_UNARY(__TRICC_USING) __TRICC_EACH_BINARY(__TRICC_USING) __TRICC_EACH_RELATION(__TRICC_USING_ONE, )             \
  __TRICC_USING(fma, ) __TRICC_USING(frexp, ) __TRICC_USING(ilogb, ) __TRICC_USING(ldexp, ) __TRICC_USING(modf, )             \
  __TRICC_USING(scalbn, ) __TRICC_USING(scalbln, ) __TRICC_USING(remquo, ) __TRICC_USING(nan, )                               \
  __TRICC_USING(lrint, ) __TRICC_USING(lround, ) __TRICC_USING(llrint, ) __TRICC_USING(llround, )                             \
  using ::abs; using ::labs; using ::llabs;                                                                                   \
  using ::fpclassify; using ::isfinite; using ::isinf; using ::isnan; using ::isnormal; using ::signbit;
namespace std { __TRICC_USING_MATHEMATICS }
#else
#define isfinite(x) __builtin_isfinite(x)
#define isinf(x) __builtin_isinf(x)
#define isnan(x) __builtin_isnan(x)
#define isnormal(x) __builtin_isnormal(x)
#define fpclassify(x) __TRICC_CLASS(x)
#define isgreater(x, y) __builtin_isgreater(x, y)
#define isgreaterequal(x, y) __builtin_isgreaterequal(x, y)
#define isless(x, y) __builtin_isless(x, y)
#define islessequal(x, y) __builtin_islessequal(x, y)
#define islessgreater(x, y) __builtin_islessgreater(x, y)
#define isunordered(x, y) __builtin_isunordered(x, y)
#define signbit(x) __builtin_signbit(x)
#endif

// Clang's <float.h> may have the first two.
#ifndef INFINITY
#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#endif
#define HUGE_VAL (__builtin_inf())
#define HUGE_VALF (__builtin_inff())
#define M_E 2.7182818284590452354
#define M_LOG2E 1.4426950408889634074
#define M_LOG10E 0.43429448190325182765
#define M_LN2 0.69314718055994530942
#define M_LN10 2.30258509299404568402
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_PI_4 0.78539816339744830962
#define M_1_PI 0.31830988618379067154
#define M_2_PI 0.63661977236758134308
#define M_2_SQRTPI 1.12837916709551257390
#define M_SQRT2 1.41421356237309504880
#define M_SQRT1_2 0.70710678118654752440
