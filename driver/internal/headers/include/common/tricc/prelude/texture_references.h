// The texture and surface references of older sources: variables that the host binds by name. CUDA 12 has
// dropped them from its headers but not from the driver, so this also follows that SDK.
#pragma once
#pragma clang system_header

#define __TRICC_EACH_SHAPE(M) M(1D) M(2D) M(3D) M(1DLayered) M(2DLayered) M(Cubemap) M(CubemapLayered)
#define __TRICC_EACH_DETAIL(M, name) M(name) M(name##Lod) M(name##Grad)
#define __TRICC_EACH_FETCH(M)                                                                                  \
  M(tex1Dfetch) __TRICC_EACH_DETAIL(M, tex1D) __TRICC_EACH_DETAIL(M, tex2D) __TRICC_EACH_DETAIL(M, tex3D)      \
  __TRICC_EACH_DETAIL(M, tex1DLayered) __TRICC_EACH_DETAIL(M, tex2DLayered)                                    \
  __TRICC_EACH_DETAIL(M, texCubemap) __TRICC_EACH_DETAIL(M, texCubemapLayered)

#ifdef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#define __API(name) cuda##name
#endif
#ifdef __TRICC_TEXTURE_TEMPLATE // It has been declared before the enumeration.
#define __TRICC_READ_MODE int
#else
#define __TRICC_READ_MODE __API(TextureReadMode)
#endif

#if defined(__TRICC_PRELUDE__) || defined(__CLANG_CUDA_RUNTIME_WRAPPER_H__)
#ifdef __TRICC_NO_REFERENCES
#define texture __tricc_unused_texture
#define surface __tricc_unused_surface
#endif
// HIP's runtime copies one of these into the variable. On NVIDIA, clang makes the variable a .texref, and the members are the host's.
struct textureReference {
  int normalized;
  __API(TextureReadMode) readMode;
  __API(TextureFilterMode) filterMode;
  __API(TextureAddressMode) addressMode[3];
  __API(ChannelFormatDesc) channelDesc;
  int sRGB;
  unsigned maxAnisotropy;
  __API(TextureFilterMode) mipmapFilterMode;
  float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
  __API(TextureObject_t) textureObject;
  int numChannels, format;
};
struct surfaceReference { __API(ChannelFormatDesc) channelDesc; };

template <class __T, int = 1, __TRICC_READ_MODE = __API(ReadModeElementType)> struct __attribute__((device_builtin_texture_type)) texture : textureReference {
  __host__ texture(int = 0, int = 0, int = 0, __API(ChannelFormatDesc) = {}) {}
};
#endif
#ifndef __TRICC_HIP_TEXTURES
template <class __T, int = 1> struct __attribute__((device_builtin_surface_type)) surface : surfaceReference {};
#endif

#define __TRICC_ALWAYS static inline __device__ __attribute__((always_inline))
template <class __R> __TRICC_ALWAYS __API(TextureObject_t) __tricc_handle(__R __reference) {
#ifdef __NVPTX__
  unsigned long long __handle;
  __asm__("mov.b64 %0, %1;" : "=l"(__handle) : "l"(__reference));
  return __handle;
#else
  static_assert(__is_base_of(textureReference, __R), "HIP's runtime cannot bind a surface reference; pass the kernel a cudaSurfaceObject_t");
  return __reference.textureObject;
#endif
}

// What a fetch gives: T, or for cudaReadModeNormalizedFloat as many floats.
template <class __T, int __mode, class = void> struct __tricc_fetched { typedef __T type; };
template <class __T> struct __tricc_fetched<__T, 1, decltype(void(__T() < 0))> { typedef float type; };
template <class __T> struct __tricc_fetched<__T, 1, decltype(void(__T::x))> {
  typedef decltype(__builtin_choose_expr(sizeof(__T) == sizeof(__T::x), float1(), __builtin_choose_expr(sizeof(__T) == 2 * sizeof(__T::x), float2(), float4()))) type;
};
__device__ char4 __tricc_gathered(signed char);
__device__ char4 __tricc_gathered(char);
__device__ uchar4 __tricc_gathered(unsigned char);
__device__ short4 __tricc_gathered(short);
__device__ ushort4 __tricc_gathered(unsigned short);
__device__ int4 __tricc_gathered(int);
__device__ uint4 __tricc_gathered(unsigned);
__device__ float4 __tricc_gathered(float);
template <class __V> __device__ auto __tricc_gathered(__V __v) -> decltype(__tricc_gathered(__v.x));

#define __TRICC_FETCH_AS(name, Result)                                                                          \
  template <class __T, int __shape, __TRICC_READ_MODE __mode, class... __A, class __F = typename __tricc_fetched<__T, __mode>::type> \
  __TRICC_ALWAYS Result name(texture<__T, __shape, __mode> __t, __A... __a) { return name<Result>(__tricc_handle(__t), __a...); }
#define __TRICC_FETCH_REFERENCE(name) __TRICC_FETCH_AS(name, __F)
__TRICC_EACH_FETCH(__TRICC_FETCH_REFERENCE)
__TRICC_FETCH_AS(tex2Dgather, decltype(__tricc_gathered(__F())))

#ifndef __TRICC_HIP_TEXTURES
#define __TRICC_SURFACE_REFERENCE(Shape)                                                                                           \
  template <class __T, int __shape, class... __A> __TRICC_ALWAYS __T surf##Shape##read(surface<void, __shape> __s, __A... __a) {   \
    return surf##Shape##read<__T>(__tricc_handle(__s), __a...);                                                                    \
  }                                                                                                                                \
  template <class __T, int __shape, class... __A> __TRICC_ALWAYS void surf##Shape##read(__T *__to, surface<void, __shape> __s, __A... __a) { \
    *__to = surf##Shape##read<__T>(__tricc_handle(__s), __a...);                                                                   \
  }                                                                                                                                \
  template <class __T, int __shape, class... __A> __TRICC_ALWAYS void surf##Shape##write(__T __v, surface<void, __shape> __s, __A... __a) { \
    surf##Shape##write(__v, __tricc_handle(__s), __a...);                                                                          \
  }
__TRICC_EACH_SHAPE(__TRICC_SURFACE_REFERENCE)
#endif

#ifdef __TRICC_NO_REFERENCES
#undef texture
#undef surface
#endif
#ifdef __CLANG_CUDA_RUNTIME_WRAPPER_H__
#undef __API
#endif
