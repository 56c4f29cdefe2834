// Included before a source that is compiled with the headers of NVIDIA's SDK.
#pragma once
#pragma clang system_header

#include "nvcc_arch.h"

#ifdef __TRICC_TEXTURE_TEMPLATE
// As in clang's wrapper, these two come before the host's library.
#define __CUDACC__
#include <__clang_cuda_math_forward_declares.h>
#include <cuda.h>
#if CUDA_VERSION >= 12000
// Clang's headers name this template, which the SDK has dropped.
template <class, int, int> struct texture;
#endif
#endif

// Unless it is told what only clang 21 and later can tell it, libdevice approximates sqrtf. nvcc's is exact.
#if !defined(__FAST_MATH__) && !defined(__TRICC_INEXACT_ROOT)
#define __nv_sqrtf __nv_fsqrt_rn
#endif

#include <__clang_cuda_runtime_wrapper.h>

#include "nvcc.h"
#include "rounding.h"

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
