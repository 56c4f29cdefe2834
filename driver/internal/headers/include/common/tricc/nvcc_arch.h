// The macros with which nvcc describes the processor, and which clang lacks in some release.
#pragma once

#ifndef __CUDA_ARCH_LIST__
#define __CUDA_ARCH_LIST__ __CUDA_ARCH__
#endif
#if defined(__TRICC_SM_SUFFIX_a) && !defined(__CUDA_ARCH_SPECIFIC__)
#define __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH__
#endif
#if (defined(__TRICC_SM_SUFFIX_a) || defined(__TRICC_SM_SUFFIX_f)) && !defined(__CUDA_ARCH_FAMILY_SPECIFIC__)
#define __CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH__
#endif
