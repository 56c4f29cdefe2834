// The functions of textures and surfaces. They also stand in for those of HIP's SDK, which gather the wrong
// channel, take a surface's layer for a mipmap, and ignore what is to happen at its edge.
#pragma once
#pragma clang system_header

#ifndef __TRICC_PRELUDE__
#include <hip/hip_texture_types.h>
#include <hip/hip_vector_types.h>
#include <hip/surface_types.h>

#include "../dialect.h"
#endif

#if !defined(__TRICC_ONLY_COMMON) && !defined(__SPIRV__)

#if defined(__TRICC_HIP__) || !defined(__TRICC_PRELUDE__)
#define __API(name) hip##name
#define __TRICC_HIP_TEXTURES
#else
#define __API(name) cuda##name
#endif
#if defined(__TRICC_HIP_TEXTURES) && !defined(__NVPTX__)
#define __TRICC_BOUNDARY int __mode = hipBoundaryModeZero
#else
#define __TRICC_BOUNDARY int __mode = __API(BoundaryModeTrap)
#endif
typedef __API(TextureObject_t) __tricc_texture;
typedef __API(SurfaceObject_t) __tricc_surface;

template <class __T, class = void> struct __tricc_lane_of { typedef __T type; };
template <class __T> struct __tricc_lane_of<__T, decltype(void(__T::x))> { typedef decltype(__T::x) type; };

// Hardware gives four channels of 32 bits, whatever the texture holds.
typedef unsigned __tricc_channels __attribute__((ext_vector_type(4)));
template <class __T> __TRICC_INLINE __T __tricc_texel(__tricc_channels __words) {
  typedef typename __tricc_lane_of<__T>::type __L;
  static_assert(__is_arithmetic(__L) && sizeof(__L) <= 4 && sizeof(__T) / sizeof(__L) != 3, "a texel has 1, 2 or 4 numbers of up to 32 bits");
  struct { __L __at[sizeof(__T) / sizeof(__L)]; } __lanes;
  for (int __i = 0; __i < sizeof(__T) / sizeof(__L); __i++)
    __lanes.__at[__i] = __is_same(__L, float) ? (__L)__builtin_bit_cast(float, +__words[__i]) : (__L)__words[__i];
  __T __v;
  return __builtin_memcpy(&__v, &__lanes, sizeof __v), __v;
}

// The coordinates of each shape, of a type T.
#define __TRICC_AT_1D(T) T __x
#define __TRICC_AT_2D(T) T __x, T __y
#define __TRICC_AT_3D(T) T __x, T __y, T __z
#define __TRICC_AT_1DLayered(T) T __x, int __layer
#define __TRICC_AT_2DLayered(T) T __x, T __y, int __layer
#define __TRICC_AT_Cubemap __TRICC_AT_3D
#define __TRICC_AT_CubemapLayered(T) T __x, T __y, T __z, int __layer

// Each file defines the functions that return a texel, and those that write one.
#ifdef __NVPTX__
#include "textures_nvptx.h"
#else
#include "textures_amdgcn.h"
#endif

// The faces of cubes are the layers of a surface.
#define __TRICC_CUBE_SURFACE(Shape)                                                                                                         \
  template <class __T, class... __A> __TRICC_INLINE __T surf##Shape##read(__tricc_surface __s, __A... __a) { return surf2DLayeredread<__T>(__s, __a...); } \
  template <class __T, class... __A> __TRICC_INLINE void surf##Shape##write(__T __v, __tricc_surface __s, __A... __a) { surf2DLayeredwrite(__v, __s, __a...); }
__TRICC_CUBE_SURFACE(Cubemap)
__TRICC_CUBE_SURFACE(CubemapLayered)

#include "texture_references.h"

#define __TRICC_THROUGH_POINTER(name, Object) \
  template <class __T, class... __A> __TRICC_INLINE void name(__T *__to, Object __object, __A... __a) { *__to = name<__T>(__object, __a...); }
#define __TRICC_TEXEL_THROUGH_POINTER(name) __TRICC_THROUGH_POINTER(name, __tricc_texture)
#define __TRICC_PIXEL_THROUGH_POINTER(Shape) __TRICC_THROUGH_POINTER(surf##Shape##read, __tricc_surface)
__TRICC_EACH_FETCH(__TRICC_TEXEL_THROUGH_POINTER)
__TRICC_TEXEL_THROUGH_POINTER(tex2Dgather)
__TRICC_EACH_SHAPE(__TRICC_PIXEL_THROUGH_POINTER)
#undef __API
#endif
