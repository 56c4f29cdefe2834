// Complex numbers as pairs, as in <cuComplex.h> and <hip/hip_complex.h>.
#pragma once
#pragma clang system_header

#ifdef __TRICC_HIP__
#define __TRICC_COMPLEX_NAME(before, after) before##hip##after
#else
#define __TRICC_COMPLEX_NAME(before, after) before##cu##after
#define CU_COMPLEX_H_
#endif
#define __C(name) __TRICC_COMPLEX_NAME(, name)

// The divisor is scaled so that its square cannot overflow.
#define __TRICC_COMPLEX_PAIR(T, Z, f)                                                                                   \
  typedef T##2 __C(Z);                                                                                                  \
  __TRICC_ANYWHERE T##2 __TRICC_COMPLEX_NAME(make_, Z)(T __re, T __im) { return {__re, __im}; }                         \
  __TRICC_ANYWHERE T __C(Creal##f)(T##2 __z) { return __z.x; }                                                          \
  __TRICC_ANYWHERE T __C(Cimag##f)(T##2 __z) { return __z.y; }                                                          \
  __TRICC_ANYWHERE T##2 __C(Conj##f)(T##2 __z) { return {__z.x, -__z.y}; }                                              \
  __TRICC_ANYWHERE T##2 __C(Cadd##f)(T##2 __a, T##2 __b) { return {__a.x + __b.x, __a.y + __b.y}; }                     \
  __TRICC_ANYWHERE T##2 __C(Csub##f)(T##2 __a, T##2 __b) { return {__a.x - __b.x, __a.y - __b.y}; }                     \
  __TRICC_ANYWHERE T##2 __C(Cmul##f)(T##2 __a, T##2 __b) { return {__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x}; } \
  __TRICC_ANYWHERE T##2 __C(Cfma##f)(T##2 __a, T##2 __b, T##2 __c) {                                                    \
    return {__a.x * __b.x + __c.x - __a.y * __b.y, __a.x * __b.y + __c.y + __a.y * __b.x};                              \
  }                                                                                                                     \
  static inline __host__ __device__ T __C(Cabs##f)(T##2 __z) { return hypot##f(__z.x, __z.y); }                         \
  static inline __host__ __device__ T##2 __C(Cdiv##f)(T##2 __a, T##2 __b) {                                             \
    T __scale = 1 / (fabs##f(__b.x) + fabs##f(__b.y)), __x = __b.x * __scale, __y = __b.y * __scale, __norm = __x * __x + __y * __y; \
    T##2 __product = __C(Cmul##f)({__a.x * __scale, __a.y * __scale}, {__x, -__y});                                     \
    return {__product.x / __norm, __product.y / __norm};                                                                \
  }
__TRICC_COMPLEX_PAIR(float, FloatComplex, f)
__TRICC_COMPLEX_PAIR(double, DoubleComplex, )

typedef float2 __C(Complex);
__TRICC_ANYWHERE float2 __TRICC_COMPLEX_NAME(make_, Complex)(float __re, float __im) { return {__re, __im}; }
__TRICC_ANYWHERE double2 __C(ComplexFloatToDouble)(float2 __z) { return {__z.x, __z.y}; }
__TRICC_ANYWHERE float2 __C(ComplexDoubleToFloat)(double2 __z) { return {(float)__z.x, (float)__z.y}; }
#ifdef __TRICC_HIP__
__TRICC_ANYWHERE float hipCsqabsf(float2 __z) { return __z.x * __z.x + __z.y * __z.y; }
__TRICC_ANYWHERE double hipCsqabs(double2 __z) { return __z.x * __z.x + __z.y * __z.y; }
#endif
#undef __C
