// The functions that nvcc has without an #include, and that clang's headers for the SDK lack.
#pragma once

// Clang only declares these.
static inline __attribute__((always_inline, device)) double nan(const char *) { return __builtin_nan(""); }
static inline __attribute__((always_inline, device)) float nanf(const char *) { return __builtin_nanf(""); }

#define __TRICC_PAIRS(mode)                                                                                                             \
  __TRICC_STEP float2 __fadd2##mode(float2 __a, float2 __b) { return make_float2(__fadd##mode(__a.x, __b.x), __fadd##mode(__a.y, __b.y)); } \
  __TRICC_STEP float2 __fmul2##mode(float2 __a, float2 __b) { return make_float2(__fmul##mode(__a.x, __b.x), __fmul##mode(__a.y, __b.y)); } \
  __TRICC_STEP float2 __ffma2##mode(float2 __a, float2 __b, float2 __c) {                                                               \
    return make_float2(__fmaf##mode(__a.x, __b.x, __c.x), __fmaf##mode(__a.y, __b.y, __c.y));                                           \
  }
#if __CUDA_ARCH__ >= 1000
__TRICC_PAIRS(_rn) __TRICC_PAIRS(_rz) __TRICC_PAIRS(_ru) __TRICC_PAIRS(_rd)
#endif

#if __CUDA_ARCH__ >= 900
// Atomics on any type of 16 bytes that is aligned to as many.
struct __tricc_wide { unsigned long long __low, __high; };
#define __TRICC_WIDE(T) \
  template <class T> static inline __device__ __attribute__((enable_if(sizeof(T) == 16 && alignof(T) >= 16, "takes 16 aligned bytes")))
#define __TRICC_WIDE_ATOMICS(suffix, scope)                                                                                       \
  __TRICC_WIDE(__T) __T atomicExch##suffix(__T *__p, __T __x) {                                                                   \
    __tricc_wide __w = __builtin_bit_cast(__tricc_wide, __x);                                                                     \
    __asm__ volatile("{ .reg .b128 w; mov.b128 w, {%0, %1}; atom" scope ".exch.b128 w, [%2], w; mov.b128 {%0, %1}, w; }"          \
                     : "+l"(__w.__low), "+l"(__w.__high) : "l"(__p) : "memory");                                                  \
    return __builtin_bit_cast(__T, __w);                                                                                          \
  }                                                                                                                               \
  __TRICC_WIDE(__T) __T atomicCAS##suffix(__T *__p, __T __expected, __T __x) {                                                    \
    __tricc_wide __w = __builtin_bit_cast(__tricc_wide, __expected), __next = __builtin_bit_cast(__tricc_wide, __x);              \
    __asm__ volatile("{ .reg .b128 w, n; mov.b128 w, {%0, %1}; mov.b128 n, {%3, %4}; atom" scope ".cas.b128 w, [%2], w, n; mov.b128 {%0, %1}, w; }" \
                     : "+l"(__w.__low), "+l"(__w.__high) : "l"(__p), "l"(__next.__low), "l"(__next.__high) : "memory");           \
    return __builtin_bit_cast(__T, __w);                                                                                          \
  }
__TRICC_WIDE_ATOMICS(, ".gpu") __TRICC_WIDE_ATOMICS(_block, ".cta") __TRICC_WIDE_ATOMICS(_system, ".sys")
#endif
