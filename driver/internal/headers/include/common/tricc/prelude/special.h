// The mathematics that CUDA and HIP have and OpenCL lacks. Each function is in the vendor's library, or else in the supplement.
#pragma once

#ifdef __NVPTX__
#define __TRICC_SYMBOL(nvidia, amd, f, bits) __asm__("__nv_" #nvidia #f)
#else
#define __TRICC_SYMBOL(nvidia, amd, f, bits) __asm__("__ocml_" #amd "_f" #bits)
#endif
#define __TRICC_SPECIAL_AS(name, amd, PARAMETERS)                                  \
  __device__ double name PARAMETERS(double) __TRICC_SYMBOL(name, amd, , 64);       \
  __device__ float name##f PARAMETERS(float) __TRICC_SYMBOL(name, amd, f, 32);     \
  __device__ float name PARAMETERS(float) __TRICC_SYMBOL(name, amd, f, 32);
#define __TRICC_SPECIAL(name) __TRICC_SPECIAL_AS(name, name, __TRICC_X)
#define __TRICC_NX(T) (int, T)
#define __TRICC_XYZW(T) (T, T, T, T)

__TRICC_SPECIAL(erfinv) __TRICC_SPECIAL(erfcinv) __TRICC_SPECIAL(erfcx) __TRICC_SPECIAL(rcbrt)
__TRICC_SPECIAL_AS(normcdf, ncdf, __TRICC_X) __TRICC_SPECIAL_AS(normcdfinv, ncdfinv, __TRICC_X)

__TRICC_SPECIAL(j0) __TRICC_SPECIAL(j1) __TRICC_SPECIAL(y0) __TRICC_SPECIAL(y1)
__TRICC_SPECIAL_AS(jn, jn, __TRICC_NX) __TRICC_SPECIAL_AS(yn, yn, __TRICC_NX)
__TRICC_SPECIAL_AS(cyl_bessel_i0, i0, __TRICC_X) __TRICC_SPECIAL_AS(cyl_bessel_i1, i1, __TRICC_X)

__TRICC_SPECIAL_AS(rhypot, rhypot, __TRICC_XY)
__TRICC_SPECIAL_AS(norm3d, len3, __TRICC_XYZ) __TRICC_SPECIAL_AS(rnorm3d, rlen3, __TRICC_XYZ)
__TRICC_SPECIAL_AS(norm4d, len4, __TRICC_XYZW) __TRICC_SPECIAL_AS(rnorm4d, rlen4, __TRICC_XYZW)
#define __TRICC_NORM(T, f)                                               \
  __TRICC_INLINE T norm##f(int __n, const T *__p) {                      \
    T __length = 0;                                                      \
    while (__n-- > 0) __length = hypot##f(__length, *__p++);             \
    return __length;                                                     \
  }                                                                      \
  __TRICC_INLINE T rnorm##f(int __n, const T *__p) { return 1 / norm##f(__n, __p); }
__TRICC_NORM(float, f)
__TRICC_NORM(double, )
