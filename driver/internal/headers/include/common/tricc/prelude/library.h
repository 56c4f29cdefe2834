// The parts of the C and C++ libraries that CUDA and HIP have beyond freestanding C++.
#pragma once

extern "C" {
int printf(const char *, ...);

// NVIDIA's driver supplies these. On AMD a call is reported as undefined, but <new> needs the names.
__device__ void *malloc(size_t);
__device__ void free(void *);

__TRICC_INLINE void __trap() { __builtin_trap(); }

// The host's <assert.h> calls this.
#ifdef __NVPTX__
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t __char_size);
__TRICC_INLINE void __assert_fail(const char *__test, const char *__file, unsigned __line, const char *__function) {
  __assertfail(__test, __file, __line, __function, sizeof(char));
}
#else
__TRICC_INLINE void __assert_fail(const char *, const char *, unsigned, const char *) { __trap(); }
#endif
}

#ifdef __NVPTX__
__TRICC_INLINE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
#elif defined(__SPIRV__)
__device__ long long clock64() __TRICC_OPENCL("_Z20clock_read_sub_groupv");
#else
__TRICC_INLINE long long clock64() { return __builtin_readcyclecounter(); }
#endif
__TRICC_INLINE long clock() { return clock64(); }

// The SDKs include these, and sources count on it. Only <cmath> is left out, as it is slow to read.
#include <limits.h>
#include <stdint.h>
#if __has_include(<cstdlib>)
#include <assert.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifndef __TRICC_ONLY_COMMON
#include <limits>
#include <utility>
#if __has_include(<bits/stl_algobase.h>) // GNU's std::min and std::max, which its <cmath> brings
#include <bits/stl_algobase.h>
#endif
#endif
#endif
