// The types of textures and surfaces. A handle is what the target's runtime makes, whichever language the source is in.
#pragma once

#ifdef __TRICC_HIP__
#define __API(name) hip##name
#define hipTextureType1D 0x01
#define hipTextureType2D 0x02
#define hipTextureType3D 0x03
#define hipTextureTypeCubemap 0x0C
#define hipTextureType1DLayered 0xF1
#define hipTextureType2DLayered 0xF2
#define hipTextureTypeCubemapLayered 0xFC
#else
#define __API(name) cuda##name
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

#if defined(__TRICC_HIP__) && !defined(__NVPTX__)
typedef struct __hip_texture *hipTextureObject_t;
typedef struct __hip_surface *hipSurfaceObject_t;
enum hipSurfaceBoundaryMode { hipBoundaryModeZero, hipBoundaryModeTrap, hipBoundaryModeClamp };
#else
typedef unsigned long long __API(TextureObject_t), __API(SurfaceObject_t);
enum __API(SurfaceBoundaryMode) { __API(BoundaryModeZero), __API(BoundaryModeClamp), __API(BoundaryModeTrap) };
#endif

enum __API(TextureReadMode) { __API(ReadModeElementType), __API(ReadModeNormalizedFloat) };
enum __API(TextureFilterMode) { __API(FilterModePoint), __API(FilterModeLinear) };
enum __API(TextureAddressMode) { __API(AddressModeWrap), __API(AddressModeClamp), __API(AddressModeMirror), __API(AddressModeBorder) };
enum __API(ChannelFormatKind) { __API(ChannelFormatKindSigned), __API(ChannelFormatKindUnsigned), __API(ChannelFormatKindFloat), __API(ChannelFormatKindNone) };
struct __API(ChannelFormatDesc) { int x, y, z, w; __API(ChannelFormatKind) f; };
#undef __API

#include "texture_functions.h"
