// The types of textures and surfaces. A handle is what the target's runtime makes, whichever language the source is in.
#pragma once

#ifdef __TRICC_HIP__
#define __N(name) hip##name
#define hipTextureType1D 0x01
#define hipTextureType2D 0x02
#define hipTextureType3D 0x03
#define hipTextureTypeCubemap 0x0C
#define hipTextureType1DLayered 0xF1
#define hipTextureType2DLayered 0xF2
#define hipTextureTypeCubemapLayered 0xFC
#else
#define __N(name) cuda##name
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
typedef unsigned long long __N(TextureObject_t), __N(SurfaceObject_t);
enum __N(SurfaceBoundaryMode) { __N(BoundaryModeZero), __N(BoundaryModeClamp), __N(BoundaryModeTrap) };
#endif

enum __N(TextureReadMode) { __N(ReadModeElementType), __N(ReadModeNormalizedFloat) };
enum __N(TextureFilterMode) { __N(FilterModePoint), __N(FilterModeLinear) };
enum __N(TextureAddressMode) { __N(AddressModeWrap), __N(AddressModeClamp), __N(AddressModeMirror), __N(AddressModeBorder) };
enum __N(ChannelFormatKind) { __N(ChannelFormatKindSigned), __N(ChannelFormatKindUnsigned), __N(ChannelFormatKindFloat), __N(ChannelFormatKindNone) };
struct __N(ChannelFormatDesc) { int x, y, z, w; __N(ChannelFormatKind) f; };
#undef __N

#include "texture_functions.h"
