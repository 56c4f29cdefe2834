// The intrinsics that an SDK gets too, so that a source which builds with the prelude also builds with that.
// They come after the SDK's own, and give way to those.
#pragma once
#pragma clang system_header

#include "../atomic.h"
#include "bits.h"
#include "memory.h"
#include "scopes.h"
#include "simd.h"
#include "warps.h"
#if defined(__TRICC_HIP__) || defined(__HIP__)
#include "hip.h"
#endif

// nvcc lacks these two, so sources define their own. HIP's SDK has them.
#if defined(__TRICC_PRELUDE__) || defined(__NVPTX__)
__TRICC_FALLBACK float powif(float __x, int __n) { return pow(__x, __n); }
__TRICC_FALLBACK double powi(double __x, int __n) { return pow(__x, (double)__n); }
#endif

__TRICC_FALLBACK long long llmin(long long __x, long long __y) { return __y < __x ? __y : __x; }
__TRICC_FALLBACK long long llmax(long long __x, long long __y) { return __y > __x ? __y : __x; }
__TRICC_FALLBACK unsigned long long ullmin(unsigned long long __x, unsigned long long __y) { return __y < __x ? __y : __x; }
__TRICC_FALLBACK unsigned long long ullmax(unsigned long long __x, unsigned long long __y) { return __y > __x ? __y : __x; }

#ifdef __NVPTX__
__TRICC_FALLBACK void __brkpt() { __asm__ volatile("brkpt; // tricc"); }
#elif defined(__SPIRV__)
__TRICC_FALLBACK void __brkpt() { __builtin_trap(); }
#else
__TRICC_FALLBACK void __brkpt() { __builtin_debugtrap(); }
#endif

// It sleeps for anything up to twice the time, and for a millisecond at most.
__TRICC_FALLBACK void __nanosleep(unsigned __ns) {
#ifdef __AMDGCN__
  // A step is 64 cycles.
  for (unsigned __steps = (__ns < 1000000 ? __ns : 1000000) / 64; __steps; __steps--) __builtin_amdgcn_s_sleep(1);
#elif defined(__SPIRV__)
  __tricc_sub_group_barrier(0); // With no fence, this has the kernel's warps take turns, so that one can wait for another.
#elif __CUDA_ARCH__ >= 700
  __asm__ volatile("nanosleep.u32 %0; // tricc" : : "r"(__ns));
#endif
}
