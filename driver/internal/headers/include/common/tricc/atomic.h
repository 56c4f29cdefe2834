// Relaxed atomics on 32 and 64 bits, for the whole device. As macros, they suit every type and
// address space. Each gives the old value.
#pragma once

#include "dialect.h"

#ifdef __NVPTX__
// Clang may drop a built-in's scope, so tricc knows these atomics by the way that their address has come.
__TRICC_INLINE void *__tricc_device_scope(const volatile void *__p) { return (void *)__p; }
#define __TRICC_FOR_DEVICE(p) ((__typeof__(&*(p)))__tricc_device_scope((const volatile void *)(p)))
#else
#define __TRICC_FOR_DEVICE(p) (p)
#endif

// The type of *p, less its qualifiers.
#define __TRICC_VALUE(p) __typeof__(*(p) + 0)
#define __TRICC_BITS(p) __typeof__(__builtin_choose_expr(sizeof *(p) == 4, 0u, 0ull))
#define __TRICC_WORD(p) ((volatile __TRICC_BITS(p) *)(p))

// Stores `next`, which is an expression of __old and __operand, once no other store comes between.
#define __tricc_update(p, x, next)                                                        \
  __extension__({                                                                         \
    typedef __TRICC_VALUE(p) __value;                                                     \
    typedef __TRICC_BITS(p) __bits;                                                       \
    volatile __bits *__place = __TRICC_WORD(p);                                           \
    __value __operand = (x), __old;                                                       \
    __bits __seen = *__place, __assumed;                                                  \
    do {                                                                                  \
      __assumed = __seen;                                                                 \
      __old = __builtin_bit_cast(__value, __assumed);                                     \
      __bits __next = __builtin_bit_cast(__bits, (__value)(next));                        \
      __seen = __tricc_compare_exchange(__place, __assumed, __next);                      \
    } while (__seen != __assumed);                                                        \
    __old;                                                                                \
  })

#if (__GCC_ATOMIC_INT_LOCK_FREE < 2 || defined(__SPIRV__)) && defined(__TRICC_ONLY_SYNC_ATOMICS)
// For SPIR-V and PTX, these releases turn all but the __sync functions into calls to a host's library.
#define __tricc_compare_exchange(p, expected, x) __sync_val_compare_and_swap(__TRICC_FOR_DEVICE(p), expected, x)
#define __TRICC_SWAP(p, x) __sync_swap(__TRICC_FOR_DEVICE(p), x)
#define __TRICC_FETCH(op, p, x, next) __tricc_update(p, x, next)
#else

#if __has_builtin(__scoped_atomic_fetch_add)
#define __TRICC_ATOMIC(name, p, ...) __scoped_atomic_##name(__TRICC_FOR_DEVICE(p), __VA_ARGS__, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE)
#else
#define __TRICC_ATOMIC(name, p, ...) __atomic_##name(__TRICC_FOR_DEVICE(p), __VA_ARGS__, __ATOMIC_RELAXED)
#endif

#define __tricc_compare_exchange(p, expected, x)                               \
  __extension__({                                                              \
    __TRICC_VALUE(p) __found = (expected);                                     \
    __TRICC_ATOMIC(compare_exchange_n, p, &__found, x, 0, __ATOMIC_RELAXED);   \
    __found;                                                                   \
  })
#define __TRICC_SWAP(p, x) __TRICC_ATOMIC(exchange_n, p, x)
#define __TRICC_FETCH(op, p, x, next) __TRICC_ATOMIC(op, p, x)
#endif

// Clang exchanges only integers.
#define __tricc_exchange(p, x) \
  __builtin_bit_cast(__TRICC_VALUE(p), __TRICC_SWAP(__TRICC_WORD(p), __builtin_bit_cast(__TRICC_BITS(p), (__TRICC_VALUE(p))(x))))
#define __tricc_fetch_add(p, x) __TRICC_FETCH(fetch_add, p, x, __old + __operand)
#define __tricc_fetch_sub(p, x) __TRICC_FETCH(fetch_sub, p, x, __old - __operand)
#define __tricc_fetch_min(p, x) __TRICC_FETCH(fetch_min, p, x, __operand < __old ? __operand : __old)
#define __tricc_fetch_max(p, x) __TRICC_FETCH(fetch_max, p, x, __operand > __old ? __operand : __old)
#define __tricc_fetch_and(p, x) __TRICC_FETCH(fetch_and, p, x, __old & __operand)
#define __tricc_fetch_or(p, x) __TRICC_FETCH(fetch_or, p, x, __old | __operand)
#define __tricc_fetch_xor(p, x) __TRICC_FETCH(fetch_xor, p, x, __old ^ __operand)
