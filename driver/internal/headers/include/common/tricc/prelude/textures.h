// Texture and surface objects. A handle is what the target's runtime makes, whichever language the source is in.
#pragma once

#ifdef __TRICC_HIP__
#define __TRICC_RUNTIME_NAME(name) hip##name
#define hipTextureType1D 0x01
#define hipTextureType2D 0x02
#define hipTextureType3D 0x03
#define hipTextureTypeCubemap 0x0C
#define hipTextureType1DLayered 0xF1
#define hipTextureType2DLayered 0xF2
#define hipTextureTypeCubemapLayered 0xFC
#else
#define __TRICC_RUNTIME_NAME(name) cuda##name
#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaTextureTypeCubemapLayered 0xFC
#define cudaSurfaceType1D 0x01
#define cudaSurfaceType2D 0x02
#define cudaSurfaceType3D 0x03
#define cudaSurfaceTypeCubemap 0x0C
#define cudaSurfaceType1DLayered 0xF1
#define cudaSurfaceType2DLayered 0xF2
#define cudaSurfaceTypeCubemapLayered 0xFC
#endif

#define __API __TRICC_RUNTIME_NAME
#if defined(__TRICC_HIP__) && !defined(__NVPTX__)
typedef struct __hip_texture *hipTextureObject_t;
typedef struct __hip_surface *hipSurfaceObject_t;
enum hipSurfaceBoundaryMode { hipBoundaryModeZero, hipBoundaryModeTrap, hipBoundaryModeClamp };
#define __TRICC_BOUNDARY int __mode = hipBoundaryModeZero
#else
typedef unsigned long long __API(TextureObject_t), __API(SurfaceObject_t);
enum __API(SurfaceBoundaryMode) { __API(BoundaryModeZero), __API(BoundaryModeClamp), __API(BoundaryModeTrap) };
#define __TRICC_BOUNDARY int __mode = __API(BoundaryModeTrap)
#endif
typedef __API(TextureObject_t) __tricc_texture;
typedef __API(SurfaceObject_t) __tricc_surface;

enum __API(TextureReadMode) { __API(ReadModeElementType), __API(ReadModeNormalizedFloat) };
enum __API(TextureFilterMode) { __API(FilterModePoint), __API(FilterModeLinear) };
enum __API(TextureAddressMode) { __API(AddressModeWrap), __API(AddressModeClamp), __API(AddressModeMirror), __API(AddressModeBorder) };
enum __API(ChannelFormatKind) { __API(ChannelFormatKindSigned), __API(ChannelFormatKindUnsigned), __API(ChannelFormatKindFloat), __API(ChannelFormatKindNone) };
struct __API(ChannelFormatDesc) { int x, y, z, w; __API(ChannelFormatKind) f; };

template <class __T, class = void> struct __tricc_lane_of { typedef __T type; };
template <class __T> struct __tricc_lane_of<__T, decltype(void(__T::x))> { typedef decltype(__T::x) type; };

// Hardware gives four channels of 32 bits, whatever the texture holds.
typedef unsigned __tricc_channels __attribute__((ext_vector_type(4)));
template <class __T> __TRICC_INLINE __T __tricc_texel(__tricc_channels __words) {
  typedef typename __tricc_lane_of<__T>::type __L;
  static_assert(__is_arithmetic(__L) && sizeof(__L) <= 4 && sizeof(__T) / sizeof(__L) != 3, "a texel has 1, 2 or 4 numbers of up to 32 bits");
  struct { __L __at[sizeof(__T) / sizeof(__L)]; } __lanes;
  for (int __i = 0; __i < sizeof(__T) / sizeof(__L); __i++)
    __lanes.__at[__i] = __is_same(__L, float) ? (__L)__uint_as_float(__words[__i]) : (__L)__words[__i];
  return __builtin_bit_cast(__T, __lanes);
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
