// Loads and stores with a hint for the cache, and address spaces. An SDK gets those that it lacks.
#pragma once

#include "../dialect.h"

template <class __T> struct __tricc_same { typedef __T __type; };

// A value of any type moves in pieces as wide as its alignment allows.
template <int __size> struct __tricc_piece { typedef unsigned __type __attribute__((ext_vector_type(4))); };
template <> struct __tricc_piece<8> { typedef unsigned long long __type; };
template <> struct __tricc_piece<4> { typedef unsigned __type; };
template <> struct __tricc_piece<2> { typedef unsigned short __type; };
template <> struct __tricc_piece<1> { typedef unsigned char __type; };

// The hints are PTX's. On AMD, volatile goes past the cache of the compute unit.
enum __tricc_hint { __tricc_ca, __tricc_cg, __tricc_cs, __tricc_lu, __tricc_cv, __tricc_wb, __tricc_wt };

template <__tricc_hint __hint, class __P> __TRICC_INLINE __P __tricc_load_piece(const void *__p) {
#ifdef __NVPTX__
  // An instruction's text must be a literal, so there is one for each hint and size.
#define __TRICC_LOAD_AS(hint, text, ...) __asm__ volatile("ld.global." #hint text "; // tricc" : __VA_ARGS__ : "l"(__p) : "memory")
#define __TRICC_LOAD(hint)                                                                      \
  if constexpr (__hint == __tricc_##hint) {                                                     \
    if constexpr (sizeof(__P) == 1) __TRICC_LOAD_AS(hint, ".u8 %0, [%1]", "=r"(__a));           \
    if constexpr (sizeof(__P) == 2) __TRICC_LOAD_AS(hint, ".u16 %0, [%1]", "=r"(__a));          \
    if constexpr (sizeof(__P) == 4) __TRICC_LOAD_AS(hint, ".u32 %0, [%1]", "=r"(__a));          \
    if constexpr (sizeof(__P) == 8) __TRICC_LOAD_AS(hint, ".u64 %0, [%1]", "=l"(__long));       \
    if constexpr (sizeof(__P) == 16) __TRICC_LOAD_AS(hint, ".v4.u32 {%0, %1, %2, %3}, [%4]", "=r"(__a), "=r"(__b), "=r"(__c), "=r"(__d)); \
  }
  unsigned __a, __b, __c, __d;
  unsigned long long __long;
  __TRICC_LOAD(ca) __TRICC_LOAD(cg) __TRICC_LOAD(cs) __TRICC_LOAD(lu) __TRICC_LOAD(cv)
  if constexpr (sizeof(__P) == 16) return __P{__a, __b, __c, __d};
  else return sizeof(__P) == 8 ? __long : __a;
#else
  typedef __P __aliasing __attribute__((may_alias));
  if (__hint == __tricc_cs || __hint == __tricc_lu) return __builtin_nontemporal_load((const __aliasing *)__p);
  return __hint == __tricc_ca ? *(const __aliasing *)__p : (__P)*(const volatile __aliasing *)__p;
#endif
}

template <__tricc_hint __hint, class __P> __TRICC_INLINE void __tricc_store_piece(void *__p, __P __x) {
#ifdef __NVPTX__
#define __TRICC_STORE_AS(hint, text, ...) __asm__ volatile("st.global." #hint text "; // tricc" : : "l"(__p), __VA_ARGS__ : "memory")
#define __TRICC_STORE(hint)                                                                       \
  if constexpr (__hint == __tricc_##hint) {                                                       \
    if constexpr (sizeof(__P) == 1) __TRICC_STORE_AS(hint, ".u8 [%0], %1", "r"((unsigned)__x));   \
    if constexpr (sizeof(__P) == 2) __TRICC_STORE_AS(hint, ".u16 [%0], %1", "h"(__x));            \
    if constexpr (sizeof(__P) == 4) __TRICC_STORE_AS(hint, ".u32 [%0], %1", "r"(__x));            \
    if constexpr (sizeof(__P) == 8) __TRICC_STORE_AS(hint, ".u64 [%0], %1", "l"(__x));            \
    if constexpr (sizeof(__P) == 16) __TRICC_STORE_AS(hint, ".v4.u32 [%0], {%1, %2, %3, %4}", "r"(__x.x), "r"(__x.y), "r"(__x.z), "r"(__x.w)); \
  }
  __TRICC_STORE(wb) __TRICC_STORE(cg) __TRICC_STORE(cs) __TRICC_STORE(wt)
#else
  typedef __P __aliasing __attribute__((may_alias));
  if (__hint == __tricc_cs) __builtin_nontemporal_store(__x, (__aliasing *)__p);
  else if (__hint == __tricc_wt) *(volatile __aliasing *)__p = __x;
  else *(__aliasing *)__p = __x;
#endif
}

template <__tricc_hint __hint, class __T> __TRICC_INLINE __T __tricc_load(const __T *__p) {
  typedef typename __tricc_piece<alignof(__T)>::__type __P;
  __P __pieces[sizeof(__T) / sizeof(__P)];
#pragma unroll
  for (unsigned __i = 0; __i < sizeof(__T) / sizeof(__P); __i++) __pieces[__i] = __tricc_load_piece<__hint, __P>((const __P *)__p + __i);
  __T __x;
  __builtin_memcpy((void *)__builtin_addressof(__x), __pieces, sizeof __x);
  return __x;
}
template <__tricc_hint __hint, class __T> __TRICC_INLINE void __tricc_store(__T *__p, const __T &__x) {
  typedef typename __tricc_piece<alignof(__T)>::__type __P;
  __P __pieces[sizeof(__T) / sizeof(__P)];
  __builtin_memcpy(__pieces, __builtin_addressof(__x), sizeof __x);
#pragma unroll
  for (unsigned __i = 0; __i < sizeof(__T) / sizeof(__P); __i++) __tricc_store_piece<__hint>((__P *)__p + __i, __pieces[__i]);
}

#define __TRICC_HINTED_LOAD(hint) __TRICC_GENERIC_FALLBACK __T __ld##hint(const __T *__p, __None...) { return __tricc_load<__tricc_##hint>(__p); }
#define __TRICC_HINTED_STORE(hint) \
  __TRICC_GENERIC_FALLBACK void __st##hint(__T *__p, typename __tricc_same<__T>::__type __x, __None...) { __tricc_store<__tricc_##hint>(__p, __x); }
__TRICC_HINTED_LOAD(ca) __TRICC_HINTED_LOAD(cg) __TRICC_HINTED_LOAD(cs) __TRICC_HINTED_LOAD(lu) __TRICC_HINTED_LOAD(cv)
__TRICC_HINTED_STORE(wb) __TRICC_HINTED_STORE(cg) __TRICC_HINTED_STORE(cs) __TRICC_HINTED_STORE(wt)

#ifdef __NVPTX__
// tricc gives these loads the read-only cache wherever the address proves to be global.
namespace __tricc_read_only {
template <class __P> __TRICC_INLINE __P __load(const void *__p) {
  typedef __P __aliasing __attribute__((may_alias));
  return *(const __aliasing *)__p;
}
}

__TRICC_GENERIC_FALLBACK __T __ldg(const __T *__p, __None...) {
  if constexpr (__is_trivially_copyable(__T)) {
    typedef typename __tricc_piece<alignof(__T)>::__type __P;
    struct { __P __pieces[sizeof(__T) / sizeof(__P)]; } __x;
#pragma unroll
    for (unsigned __i = 0; __i < sizeof(__T) / sizeof(__P); __i++) __x.__pieces[__i] = __tricc_read_only::__load<__P>((const __P *)__p + __i);
    return __builtin_bit_cast(__T, __x);
  } else {
    return *__p;
  }
}
#else
__TRICC_GENERIC_FALLBACK __T __ldg(const __T *__p, __None...) { return *__p; }
#endif

// Both vendors give a space the same number. On AMD, constants are in global memory.
#define __TRICC_SPACE(Name, name, number, nvidia, amd)                                                                 \
  __TRICC_FALLBACK unsigned __is##Name(const void *__p) { return __TRICC_SPACE_TEST(nvidia, amd); }                    \
  __TRICC_FALLBACK size_t __cvta_generic_to_##name(const void *__p) { return (size_t)(const __attribute__((address_space(number))) void *)__p; } \
  __TRICC_FALLBACK void *__cvta_##name##_to_generic(size_t __offset) { return (void *)(__attribute__((address_space(number))) void *)__offset; }
#ifdef __NVPTX__
#define __TRICC_SPACE_TEST(nvidia, amd) __nvvm_isspacep_##nvidia(__p)
#elif defined(__SPIRV__)
#define __TRICC_SPACE_TEST(nvidia, amd) amd
__TRICC_INLINE bool __tricc_is_shared(const void *__p) { return __tricc_to_local(__p); }
__TRICC_INLINE bool __tricc_is_private(const void *__p) { return __p && !__tricc_to_local(__p) && !__tricc_to_global(__p); }
#else
#define __TRICC_SPACE_TEST(nvidia, amd) amd
// Clang 15 takes its built-ins of these names for the host's.
__device__ bool __tricc_is_shared(const void *) __asm__("llvm.amdgcn.is.shared");
__device__ bool __tricc_is_private(const void *) __asm__("llvm.amdgcn.is.private");
#endif
__TRICC_SPACE(Global, global, 1, global, !__tricc_is_shared(__p) && !__tricc_is_private(__p))
__TRICC_SPACE(Shared, shared, 3, shared, __tricc_is_shared(__p))
__TRICC_SPACE(Constant, constant, 4, const, false)
#ifdef __SPIRV__ // whose space 4 is the generic one
__TRICC_SPACE(Local, local, 4, local, __tricc_is_private(__p))
#else
__TRICC_SPACE(Local, local, 5, local, __tricc_is_private(__p))
#endif
