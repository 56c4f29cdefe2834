// The device functions that only HIP has. Its SDKs get those that they lack.
#pragma once

#include "bits.h"

#ifndef __HIP_MEMORY_SCOPE_SINGLETHREAD
#define __HIP_MEMORY_SCOPE_SINGLETHREAD 1
#define __HIP_MEMORY_SCOPE_WAVEFRONT 2
#define __HIP_MEMORY_SCOPE_WORKGROUP 3
#define __HIP_MEMORY_SCOPE_AGENT 4
#define __HIP_MEMORY_SCOPE_SYSTEM 5
#endif

__TRICC_FALLBACK unsigned __lane_id() { return __tricc_lane(); }
__TRICC_FALLBACK unsigned long long __ballot64(int __vote) { return __ballot(__vote); }
__TRICC_FALLBACK unsigned long __lanemask_lt() { return __tricc_lanes_below(); }
__TRICC_FALLBACK unsigned long __lanemask_eq() { return __tricc_lanes_below() + 1; }
__TRICC_FALLBACK unsigned long __lanemask_gt() { return -2ul << __tricc_lane(); }
__TRICC_FALLBACK int __fns32(unsigned long __mask, unsigned __base, int __offset) { return __tricc_find_set<unsigned>(__mask, __base, __offset); }
__TRICC_FALLBACK int __fns64(unsigned long __mask, unsigned __base, int __offset) { return __tricc_find_set(__mask, __base, __offset); }
__TRICC_FALLBACK unsigned __lastbit_u32_u64(unsigned long __x) { return __builtin_ffsll(__x) - 1; }

// A field's start and length count modulo the type's bits.
#define __TRICC_FIELDS(T, bits)                                                                                    \
  __TRICC_FALLBACK T __bitextract_u##bits(T __x, unsigned __start, unsigned __length) {                            \
    return __x >> __start % bits & (((T)1 << __length % bits) - 1);                                                \
  }                                                                                                                \
  __TRICC_FALLBACK T __bitinsert_u##bits(T __x, T __field, unsigned __start, unsigned __length) {                  \
    T __mask = (((T)1 << __length % bits) - 1) << __start % bits;                                                  \
    return (__x & ~__mask) | (__field << __start % bits & __mask);                                                 \
  }
__TRICC_FIELDS(unsigned, 32)
__TRICC_FIELDS(unsigned long, 64)

// The source is a byte's address among the lanes' words.
__TRICC_FALLBACK unsigned __hip_ds_bpermute(int __source, unsigned __x) { return __tricc_shuffle<__tricc_indexed>(__tricc_active(), __x, __source >> 2); }
__TRICC_FALLBACK float __hip_ds_bpermutef(int __source, float __x) { return __tricc_shuffle<__tricc_indexed>(__tricc_active(), __x, __source >> 2); }

__TRICC_FALLBACK long long __clock64() { return clock64(); }
__TRICC_FALLBACK long long __clock() { return clock64(); }
#ifdef __NVPTX__
__TRICC_FALLBACK long long wall_clock64() {
  long long __now;
  __asm__ volatile("mov.u64 %0, %%globaltimer; // tricc" : "=l"(__now));
  return __now;
}
#elif __has_builtin(__builtin_readsteadycounter)
__TRICC_FALLBACK long long wall_clock64() { return __builtin_readsteadycounter(); }
#elif __has_builtin(__builtin_amdgcn_s_memrealtime)
__TRICC_FALLBACK long long wall_clock64() { return __builtin_amdgcn_s_memrealtime(); }
#endif

// The unsafe forms let AMD's hardware add, which it cannot do in fine-grained memory.
#if defined(__AMDGCN__) && __has_extension(clang_atomic_attributes)
#define __TRICC_UNSAFE [[clang::atomic(no_fine_grained_memory, no_remote_memory, ignore_denormal_mode)]]
#else
#define __TRICC_UNSAFE
#endif
#define __TRICC_FLOAT_EXTREME(name, T, order) __TRICC_FALLBACK T name(T *__p, T __x) { return __tricc_update(__p, __x, __operand order __old ? __operand : __old); }
#define __TRICC_FLOAT_ATOMICS(T, Bits)                                                                                     \
  __TRICC_FALLBACK T unsafeAtomicAdd(T *__p, T __x) { __TRICC_UNSAFE { return __tricc_fetch_add(__p, __x); } }             \
  __TRICC_FALLBACK T safeAtomicAdd(T *__p, T __x) { return atomicAdd(__p, __x); }                                          \
  __TRICC_FALLBACK T atomicSub(T *__p, T __x) { return atomicAdd(__p, -__x); }                                             \
  __TRICC_FALLBACK T atomicCAS(T *__p, T __expected, T __x) {                                                              \
    return __builtin_bit_cast(T, atomicCAS((Bits *)__p, __builtin_bit_cast(Bits, __expected), __builtin_bit_cast(Bits, __x))); \
  }                                                                                                                        \
  __TRICC_FLOAT_EXTREME(atomicMin, T, <) __TRICC_FLOAT_EXTREME(atomicMax, T, >)                                            \
  __TRICC_FALLBACK T safeAtomicMin(T *__p, T __x) { return atomicMin<>(__p, __x); }                                        \
  __TRICC_FALLBACK T safeAtomicMax(T *__p, T __x) { return atomicMax<>(__p, __x); }                                        \
  __TRICC_FALLBACK T unsafeAtomicMin(T *__p, T __x) { return atomicMin<>(__p, __x); }                                      \
  __TRICC_FALLBACK T unsafeAtomicMax(T *__p, T __x) { return atomicMax<>(__p, __x); }
__TRICC_FLOAT_ATOMICS(float, unsigned)
__TRICC_FLOAT_ATOMICS(double, unsigned long long)
__TRICC_FALLBACK double atomicExch(double *__p, double __x) { return __tricc_exchange(__p, __x); }
__TRICC_FALLBACK void atomicAddNoRet(float *__p, float __x) { atomicAdd(__p, __x); }
