// Copies to shared memory that a thread need not wait for, as in <cuda_pipeline.h>. Where the
// hardware has none, which is on AMD and before sm_80, each is done at once.
#pragma once
#pragma clang system_header

#include "intrinsics.h"

#if defined(__NVPTX__) && __CUDA_ARCH__ >= 800
#define __TRICC_HAS_COPIES 1
#endif

// It reads that many bytes of the piece, and fills the rest with zeros.
template <int __size> __TRICC_INLINE void __tricc_start_copy(void *__to, const void *__from, unsigned __read = __size) {
#ifdef __TRICC_HAS_COPIES
#define __TRICC_COPY(cache) \
  __asm__ volatile("cp.async." cache ".shared.global [%0], [%1], %2, %3; // tricc" : : "r"((unsigned)__cvta_generic_to_shared(__to)), "l"(__from), "n"(__size), "r"(__read) : "memory")
  if constexpr (__size == 16) __TRICC_COPY("cg");
  else __TRICC_COPY("ca");
#else
  typedef typename __tricc_piece<__size>::__type __P;
  if (__read == __size) __builtin_memcpy((__P *)__to, (const __P *)__from, __size);
  else for (unsigned __i = 0; __i < __size; __i++) ((char *)__to)[__i] = __i < __read ? ((const char *)__from)[__i] : 0;
#endif
}

__TRICC_INLINE void __pipeline_memcpy_async(void *__to, const void *__from, size_t __size, size_t __zeros = 0) {
  if (__size == 16) __tricc_start_copy<16>(__to, __from, 16 - __zeros);
  else if (__size == 8) __tricc_start_copy<8>(__to, __from, 8 - __zeros);
  else __tricc_start_copy<4>(__to, __from, 4 - __zeros);
}

#ifdef __TRICC_HAS_COPIES
__TRICC_INLINE void __pipeline_commit() { __asm__ volatile("cp.async.commit_group; // tricc" : : : "memory"); }
// The instruction needs a constant. To leave fewer batches unfinished does no harm.
template <unsigned __most = 8> __TRICC_INLINE void __pipeline_wait_prior(size_t __unfinished) {
  if (__unfinished >= __most) __asm__ volatile("cp.async.wait_group %0; // tricc" : : "n"(__most) : "memory");
  else if constexpr (__most > 0) __pipeline_wait_prior<__most - 1>(__unfinished);
}
#else
__TRICC_INLINE void __pipeline_commit() {}
__TRICC_INLINE void __pipeline_wait_prior(size_t) {}
#endif

namespace cuda {
// A size that is a multiple of the alignment, which both addresses have too.
template <size_t __Alignment> struct aligned_size_t {
  static constexpr size_t align = __Alignment;
  size_t value;
  constexpr explicit aligned_size_t(size_t __value) : value(__value) {}
  constexpr operator size_t() const { return value; }
};
template <class __T> struct __alignment { static constexpr size_t __of = alignof(__T); };
template <> struct __alignment<void> { static constexpr size_t __of = 1; };
template <class __T, class __Size> struct __promise : __alignment<__T> {};
template <class __T, size_t __A> struct __promise<__T, aligned_size_t<__A>> { static constexpr size_t __of = __A > __alignment<__T>::__of ? __A : __alignment<__T>::__of; };

// One thread's share of a copy by a group. Any memory will do, though only from global to shared may it lag.
template <size_t __align, bool __may_lag> __TRICC_INLINE void __copy(void *__to, const void *__from, size_t __bytes, unsigned __rank, unsigned __threads) {
  typedef typename __tricc_piece<(__align < 16 ? __align : 16)>::__type __P;
  if constexpr (__align < 4)
    if (((size_t)__to | (size_t)__from) % 4 == 0) return __copy<4, __may_lag>(__to, __from, __bytes, __rank, __threads);
  for (size_t __i = __rank; __i < __bytes / sizeof(__P); __i += __threads) {
#ifdef __TRICC_HAS_COPIES
    if constexpr (__may_lag && __align >= 4)
      if (__isShared(__to) && __isGlobal(__from)) {
        __tricc_start_copy<sizeof(__P)>((__P *)__to + __i, (const __P *)__from + __i);
        continue;
      }
#endif
    __builtin_memcpy((__P *)__to + __i, (const __P *)__from + __i, sizeof(__P));
  }
  for (size_t __i = __bytes - __bytes % sizeof(__P) + __rank; __i < __bytes; __i += __threads) ((char *)__to)[__i] = ((const char *)__from)[__i];
}
template <bool __may_lag, class __T, class __U, class __Size>
__TRICC_INLINE void __copy(__T *__to, const __U *__from, __Size __bytes, unsigned __rank = 0, unsigned __threads = 1) {
  constexpr size_t __a = __promise<__T, __Size>::__of, __b = __promise<__U, __Size>::__of;
  __copy<(__a < __b ? __a : __b), __may_lag>(__to, __from, __bytes, __rank, __threads);
}
} // namespace cuda
