// The parts of the C library that device code may call, and what clang calls without being asked.
#pragma once

#include <stddef.h>

#include "math.h"

__TRICC_CXX(extern "C" {)
__TRICC_DEVICE __attribute__((format(printf, 1, 2))) int printf(const char *, ...);

__TRICC_INLINE void *memcpy(void *__to, const void *__from, size_t __n) { return __builtin_memcpy(__to, __from, __n); }
__TRICC_INLINE void *memmove(void *__to, const void *__from, size_t __n) { return __builtin_memmove(__to, __from, __n); }
__TRICC_INLINE void *memset(void *__to, int __byte, size_t __n) { return __builtin_memset(__to, __byte, __n); }

// Clang looks for these by their plain names, which C++ gives to no static function.
#ifdef __cplusplus
#define __TRICC_RUNTIME __TRICC_DEVICE inline
#else
#define __TRICC_RUNTIME static inline
#endif

__TRICC_RUNTIME __attribute__((noreturn)) void abort(void) { __builtin_trap(); }

// The product and the quotient of a + bi and c + di. As C requires, a number with an infinite part is
// infinite even if the other is NaN. So where the plain formula gives only NaNs, such an operand is
// reduced to its direction, which then gives that of the result. The divisor is scaled so that its
// square cannot overflow.
#define __TRICC_DIRECTION(T, f, x, y)                                                      \
  (x = copysign##f((T)(isinf(x) != 0), x), y = copysign##f((T)(isinf(y) != 0), y))
#define __TRICC_COMPLEX(T, multiply, divide, f)                                            \
  __TRICC_RUNTIME _Complex T multiply(T __a, T __b, T __c, T __d) {                        \
    T __x = __a * __c - __b * __d, __y = __a * __d + __b * __c;                            \
    if (!isnan(__x) || !isnan(__y)) return __builtin_complex(__x, __y);                    \
    int __left = isinf(__a) || isinf(__b), __right = isinf(__c) || isinf(__d);             \
    int __overflows = isinf(__a * __c) || isinf(__b * __d) || isinf(__a * __d) || isinf(__b * __c); \
    if (!__left && !__right && !__overflows) return __builtin_complex(__x, __y);           \
    if (__left) __TRICC_DIRECTION(T, f, __a, __b);                                         \
    if (__right) __TRICC_DIRECTION(T, f, __c, __d);                                        \
    __a = isnan(__a) ? 0 : __a, __b = isnan(__b) ? 0 : __b;                                \
    __c = isnan(__c) ? 0 : __c, __d = isnan(__d) ? 0 : __d;                                \
    T __far = __builtin_inff();                                                            \
    return __builtin_complex(__far * (__a * __c - __b * __d), __far * (__a * __d + __b * __c)); \
  }                                                                                        \
  __TRICC_RUNTIME _Complex T divide(T __a, T __b, T __c, T __d) {                          \
    if (__c == 0 && __d == 0) return __builtin_complex(__a / __c, __b / __c);              \
    T __larger = fmax##f(fabs##f(__c), fabs##f(__d));                                      \
    int __scale = isfinite(__larger) && __larger != 0 ? -ilogb##f(__larger) : 0;           \
    __c = ldexp##f(__c, __scale), __d = ldexp##f(__d, __scale);                            \
    T __norm = __c * __c + __d * __d, __size;                                              \
    T __x = ldexp##f((__a * __c + __b * __d) / __norm, __scale);                           \
    T __y = ldexp##f((__b * __c - __a * __d) / __norm, __scale);                           \
    if (!isnan(__x) || !isnan(__y)) return __builtin_complex(__x, __y);                    \
    if ((isinf(__a) || isinf(__b)) && isfinite(__c) && isfinite(__d))                      \
      __TRICC_DIRECTION(T, f, __a, __b), __size = __builtin_inff();                        \
    else if (isinf(__larger) && isfinite(__a) && isfinite(__b))                            \
      __TRICC_DIRECTION(T, f, __c, __d), __a /= 2, __b /= 2, __size = 0;                   \
    else                                                                                   \
      return __builtin_complex(__x, __y);                                                  \
    return __builtin_complex(__size * (__a * __c + __b * __d), __size * (__b * __c - __a * __d)); \
  }
__TRICC_COMPLEX(float, __mulsc3, __divsc3, f)
__TRICC_COMPLEX(double, __muldc3, __divdc3, )

#ifdef __cplusplus
__TRICC_RUNTIME void __cxa_pure_virtual() { __builtin_trap(); }
}

namespace std {
using ::abort; using ::memcpy; using ::memmove; using ::memset; using ::printf; using ::size_t;
}
#endif
