// Included before a source that is compiled with the headers of NVIDIA's SDK.
#pragma once
#pragma clang system_header

#include "nvcc_arch.h"

// As in clang's wrapper, these two come before the host's library.
#define __CUDACC__
#include <__clang_cuda_math_forward_declares.h>

#ifdef __TRICC_TEXTURE_TEMPLATE
#include <cuda.h>
#if CUDA_VERSION >= 12000
// Clang's headers name this template, which the SDK has dropped.
template <class, int, int> struct texture;
#endif
#endif

// Clang's <new> calls these, and the SDK includes that before clang declares them.
#include <cstdlib>
#include <stdlib.h>
extern "C" __attribute__((device, nothrow, malloc)) void *malloc(__SIZE_TYPE__);
extern "C" __attribute__((device, nothrow)) void free(void *);

#include "nvcc_indices.h"

// Unless it is told what only clang 21 and later can tell it, libdevice approximates sqrtf. nvcc's is exact.
#if !defined(__FAST_MATH__) && !defined(__TRICC_INEXACT_ROOT)
#define __nv_sqrtf __nv_fsqrt_rn
#endif

// The prelude's take the place of these. Clang's votes and shuffles with no mask do not build
// from sm_70, and the optimiser may take two of its loads for one, whatever is stored between them.
#define __all __tricc_unused_all
#define __any __tricc_unused_any
#define __ballot __tricc_unused_ballot
#define __shfl __tricc_unused_shfl
#define __shfl_up __tricc_unused_shfl_up
#define __shfl_down __tricc_unused_shfl_down
#define __shfl_xor __tricc_unused_shfl_xor
#define __ldcg __tricc_unused_ldcg
#define __ldcs __tricc_unused_ldcs
#define powi __tricc_unused_powi
#define powif __tricc_unused_powif
#include <__clang_cuda_runtime_wrapper.h>
#undef powi
#undef powif
#undef __all
#undef __any
#undef __ballot
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor
#undef __ldcg
#undef __ldcs

#include "nvcc.h"
#include "rounding.h"
#include "prelude/bounds.h"
#include "prelude/intrinsics.h"
#if CUDA_VERSION >= 12000 && !defined(__TRICC_ONLY_COMMON)
#include "prelude/texture_references.h"
#endif
#include "nvcc_library.h"
#if __CUDA_ARCH__ < 800
#include "nvcc_bfloat.h"
#endif

// nvcc has these without an #include.
#include <assert.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <time.h>
extern "C" __device__ inline void __cxa_pure_virtual() { __builtin_trap(); }

// It has these for host code too. As the most general templates, they give way to any others.
template <class __T, class __U> auto min(__T __x, __U __y) -> decltype(__x + __y);
template <class __T, class __U> auto max(__T __x, __U __y) -> decltype(__x + __y);

// Clang is not told the SDK's version, and so may look up this older name for each <<<...>>>.
extern "C" cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
