// The device side of CUDA and HIP, for a machine without their SDKs. tricc includes it before the
// source. Clang is in the mode of the GPU's vendor, whichever language the source is in:
// __TRICC_HIP__ tells the language, and __NVPTX__, __AMDGCN__ or __SPIRV__ the target. SPIR-V has the mode of HIP.
#pragma once
#pragma clang system_header

#include <stddef.h>

#define __TRICC_PRELUDE__ 1

#include "prelude/macros.h"

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#ifdef __AMDGCN__
#define __managed__ __attribute__((managed))
#endif
#define __forceinline__ inline __attribute__((always_inline))
#define __align__(n) __attribute__((aligned(n)))
#if defined(__NVPTX__) && __has_attribute(grid_constant)
#define __grid_constant__ __attribute__((grid_constant))
#else
#define __grid_constant__
#endif

#include "atomic.h"
#include "libc.h"
#include "math.h"
#include "rounding.h"

#ifdef __SPIRV__
#include "prelude/spirv.h"
#endif
#include "prelude/vectors.h"
#include "prelude/floats.h"
#ifndef __TRICC_ONLY_COMMON
#include "prelude/special.h"
#endif
#include "prelude/integers.h"
#include "prelude/atomics.h"
#include "prelude/threads.h"
#include "prelude/bounds.h"
#include "prelude/textures.h"
#include "prelude/library.h"
#include "prelude/intrinsics.h"
#include "prelude/host.h"
