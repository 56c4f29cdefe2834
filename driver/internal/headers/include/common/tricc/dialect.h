// What lets one declaration serve C, C++, CUDA and HIP.
#pragma once

#ifdef __device__
#define __TRICC_DEVICE __device__
// Host code may call the C library's function of the same name.
#define __TRICC_HOST(declaration) extern "C" declaration noexcept;
// Ports from OpenCL define its functions themselves. A symbol with this ending names the built-in all the same.
#define __TRICC_BESIDE_SHIMS ".built-in"
#else
#define __TRICC_BESIDE_SHIMS
#define __TRICC_DEVICE
#define __TRICC_HOST(declaration)
#endif

#ifdef __cplusplus
#define __TRICC_CXX(...) __VA_ARGS__
#else
#define __TRICC_CXX(...)
#endif

#define __TRICC_MEMBER inline __TRICC_DEVICE __attribute__((always_inline))
#define __TRICC_INLINE static __TRICC_MEMBER
// As a template, it gives way to a function of the same name that an SDK or the source has.
#define __TRICC_FALLBACK template <class = void> __TRICC_INLINE
// One for any type __T ends its parameters with the empty pack __None, and so gives way to another template too.
#define __TRICC_GENERIC_FALLBACK template <class __T, class... __None, class = char[sizeof...(__None) ? -1 : 1]> __TRICC_INLINE
