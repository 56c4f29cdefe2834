// The SDK's header, and then those of the prelude's intrinsics that it lacks.
#pragma once
#pragma clang system_header

#include_next <hip/hip_runtime.h>

#if HIP_VERSION_MAJOR >= 7 && !defined(HIP_DISABLE_WARP_SYNC_BUILTINS)
#define __TRICC_SDK_HAS_MASKS
#define __TRICC_SDK_HAS_REDUCTIONS
#elif HIP_VERSION >= 60200000 && defined(HIP_ENABLE_WARP_SYNC_BUILTINS)
#define __TRICC_SDK_HAS_MASKS
#endif

#include <tricc/prelude/bounds.h>
#include <tricc/prelude/intrinsics.h>

// The SDK's averages overflow, and HIP 5's extremes of floats may not give the old value. The attribute puts these before them.
#define __TRICC_MENDED(R, name, ...) __TRICC_INLINE R name(__VA_ARGS__) __attribute__((enable_if(true, "")))
__TRICC_MENDED(int, __hadd, int __x, int __y) { return ((long long)__x + __y) >> 1; }
__TRICC_MENDED(int, __rhadd, int __x, int __y) { return __rhadd<>(__x, __y); }
__TRICC_MENDED(unsigned, __uhadd, unsigned __x, unsigned __y) { return __uhadd<>(__x, __y); }
__TRICC_MENDED(unsigned, __urhadd, unsigned __x, unsigned __y) { return __urhadd<>(__x, __y); }
#if HIP_VERSION_MAJOR == 5 && HIP_VERSION_MINOR >= 2
#define __TRICC_MEND_EXTREME(name, T) __TRICC_MENDED(T, name, T *__p, T __x) { return name<>(__p, __x); }
__TRICC_MEND_EXTREME(atomicMin, float) __TRICC_MEND_EXTREME(atomicMin, double)
__TRICC_MEND_EXTREME(atomicMax, float) __TRICC_MEND_EXTREME(atomicMax, double)
#endif
