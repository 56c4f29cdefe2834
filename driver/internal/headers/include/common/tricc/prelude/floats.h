// The functions on floating-point numbers that CUDA and HIP add to C's.
#pragma once

#define __TRICC_FLOAT_ORDER(R, T, U)                                                        \
  static inline __host__ __device__ R min(T __x, U __y) { return fmin((R)__x, (R)__y); }    \
  static inline __host__ __device__ R max(T __x, U __y) { return fmax((R)__x, (R)__y); }
__TRICC_FLOAT_ORDER(float, float, float)
__TRICC_FLOAT_ORDER(double, double, double)
__TRICC_FLOAT_ORDER(double, float, double)
__TRICC_FLOAT_ORDER(double, double, float)

// The fast and less exact functions.
__device__ float __cosf(float) __asm__("_Z10native_cosf.built-in");
__device__ float __sinf(float) __asm__("_Z10native_sinf.built-in");
__device__ float __tanf(float) __asm__("_Z10native_tanf.built-in");
__device__ float __expf(float) __asm__("_Z10native_expf.built-in");
__device__ float __exp10f(float) __asm__("_Z12native_exp10f.built-in");
__device__ float __logf(float) __asm__("_Z10native_logf.built-in");
__device__ float __log2f(float) __asm__("_Z11native_log2f.built-in");
__device__ float __log10f(float) __asm__("_Z12native_log10f.built-in");
__device__ float __powf(float, float) __asm__("_Z11native_powrff.built-in");
__device__ float __fdividef(float, float) __asm__("_Z13native_divideff.built-in");
__TRICC_INLINE void __sincosf(float __x, float *__sine, float *__cosine) { *__sine = __sinf(__x), *__cosine = __cosf(__x); }

__TRICC_INLINE float __saturatef(float __x) { return fminf(fmaxf(__x, 0), 1); }
__TRICC_INLINE float fdividef(float __x, float __y) { return __x / __y; }
// In C++ this would be a double. Unlike powf, it takes a negative base under --use_fast_math too.
__device__ float pow(float, int) __asm__("_Z4pownfi.built-in");
__TRICC_INLINE void sincos(float __x, float *__sine, float *__cosine) { sincosf(__x, __sine, __cosine); }
__TRICC_INLINE void sincospif(float __x, float *__sine, float *__cosine) { *__sine = sinpif(__x), *__cosine = cospif(__x); }
__TRICC_INLINE void sincospi(double __x, double *__sine, double *__cosine) { *__sine = sinpi(__x), *__cosine = cospi(__x); }
__TRICC_INLINE void sincospi(float __x, float *__sine, float *__cosine) { sincospif(__x, __sine, __cosine); }

#define __TRICC_REINTERPRET(name, To, From) __TRICC_INLINE To name(From __x) { return __builtin_bit_cast(To, __x); }
__TRICC_REINTERPRET(__float_as_int, int, float)
__TRICC_REINTERPRET(__float_as_uint, unsigned, float)
__TRICC_REINTERPRET(__int_as_float, float, int)
__TRICC_REINTERPRET(__uint_as_float, float, unsigned)
__TRICC_REINTERPRET(__double_as_longlong, long long, double)
__TRICC_REINTERPRET(__longlong_as_double, double, long long)
