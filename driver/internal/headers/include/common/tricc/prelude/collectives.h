// Reductions and scans of cooperative groups, as in <cooperative_groups/reduce.h> and <cooperative_groups/scan.h>.
#pragma once
#pragma clang system_header

#include "groups.h"

namespace cooperative_groups {
// The inner namespace is the SDK's, and is in the name of a kernel that has one of these as a template argument.
inline namespace __v1 {
#define __TRICC_FUNCTOR(name, result) template <class __T> struct name { __TRICC_MEMBER __T operator()(__T __a, __T __b) const { return result; } };
__TRICC_FUNCTOR(plus, __a + __b)
__TRICC_FUNCTOR(less, __b < __a ? __b : __a)
__TRICC_FUNCTOR(greater, __a < __b ? __b : __a)
__TRICC_FUNCTOR(bit_and, __a & __b)
__TRICC_FUNCTOR(bit_or, __a | __b)
__TRICC_FUNCTOR(bit_xor, __a ^ __b)
}

// Each of these is one of NVIDIA's reductions, and one of an atomic's operations.
template <class __F> struct __operation { static constexpr bool __is_built_in = false; };
#define __TRICC_OPERATION(name, op)                                                                               \
  template <class __T> struct __operation<name<__T>> {                                                            \
    static constexpr bool __is_built_in = __TRICC_HAS_REDUX && (__is_same(__T, int) || __is_same(__T, unsigned)); \
    template <class __U> static __TRICC_MEMBER __T __reduce(__tricc_wave_mask __mask, __U __x) { return __tricc_reduce_words<__tricc_##op, __T>(__mask, __x); } \
    template <class __A> static __TRICC_MEMBER __T __update(__A &__atomic, __T __x) { return __atomic.fetch_##op(__x, __A::__relaxed); } \
  };
#if defined(__NVPTX__) && __CUDA_ARCH__ >= 800
#define __TRICC_HAS_REDUX true
#else
#define __TRICC_HAS_REDUX false
#endif
__TRICC_OPERATION(plus, add) __TRICC_OPERATION(less, min) __TRICC_OPERATION(greater, max)
__TRICC_OPERATION(bit_and, and) __TRICC_OPERATION(bit_or, or) __TRICC_OPERATION(bit_xor, xor)

// What an operation gives, which may be wider than the values, as a plain type.
template <class __T> __device__ __T __plain(__T);
#define __TRICC_RESULT decltype(cooperative_groups::__plain(__op(__x, __x)))

template <class __T, class __F> __TRICC_INLINE auto reduce(const coalesced_group &__group, __T __x, __F __op) -> __TRICC_RESULT {
  if constexpr (__operation<__F>::__is_built_in) return __operation<__F>::__reduce(__group.__mask, __x);
  else return __tricc_reduce<__TRICC_RESULT>(__group.__mask, __x, __op);
}
template <unsigned __Size, class __T, class __F> __TRICC_INLINE auto reduce(const thread_block_tile<__Size> &__tile, __T __x, __F __op) -> __TRICC_RESULT {
  constexpr unsigned __waves = (__Size + __wave_size - 1) / __wave_size;
  __TRICC_RESULT __all = __x;
  if constexpr (__operation<__F>::__is_built_in) __all = __operation<__F>::__reduce(__tile.__mask, __all);
  else __all = __tricc_reduce_segment<__Size / __waves>(__tile.__mask, __all, __op);
  if constexpr (__waves > 1) __all = __tricc_reduce_segment<__waves>(__tile.__mask, __exchange<__Size>(__all, 0, __tricc_lane() % __waves), __op);
  return __all;
}

template <int __width, class __T, class __F> __TRICC_INLINE __T __scan_segment(__tricc_wave_mask __mask, __T __x, __F &__op) {
#pragma unroll
  for (int __step = 1; __step < __width; __step *= 2) {
    __T __earlier = __tricc_shuffle<__tricc_up>(__mask, __x, __step, __width);
    if (__tricc_lane() % __width >= __step) __x = __op(__x, __earlier);
  }
  return __x;
}

// The scan with and without the thread's own value. The latter is __T() for the first thread.
template <class __T> struct __scans { __T __with, __without; };
template <class __T, class __F> __TRICC_INLINE __scans<__T> __scan(const coalesced_group &__group, __T __x, __F &__op) {
  __T __with = __tricc_scan(__group.__mask, __x, __op), __without = __group.shfl_up(__with, 1);
  return {__with, __group.thread_rank() ? __without : __T()};
}
template <class __T, class __F, unsigned __Size> __TRICC_INLINE __scans<__T> __scan(const thread_block_tile<__Size> &__tile, __T __x, __F &__op) {
  constexpr unsigned __waves = (__Size + __wave_size - 1) / __wave_size;
  __T __with = __scan_segment<__Size / __waves>(__tile.__mask, __x, __op), __before = __T();
  if constexpr (__waves > 1) {
    unsigned __wave = __tile.thread_rank() / __wave_size;
    __T __totals = __scan_segment<__waves>(__tile.__mask, __exchange<__Size>(__with, __wave_size - 1, __tricc_lane() % __waves), __op);
    __totals = __tricc_shuffle<__tricc_indexed>(__tile.__mask, __totals, __wave - 1);
    if (__wave > 0) __before = __totals, __with = __op(__with, __before);
  }
  __T __without = __tricc_shuffle<__tricc_up>(__tile.__mask, __with, 1);
  return {__with, __tile.thread_rank() % __wave_size ? __without : __before};
}

template <class __G, class __T, class __F = plus<__T>> __TRICC_INLINE auto inclusive_scan(const __G &__group, __T __x, __F __op = __F()) -> __TRICC_RESULT {
  return __scan<__TRICC_RESULT>(__group, __x, __op).__with;
}
template <class __G, class __T, class __F = plus<__T>> __TRICC_INLINE auto exclusive_scan(const __G &__group, __T __x, __F __op = __F()) -> __TRICC_RESULT {
  return __scan<__TRICC_RESULT>(__group, __x, __op).__without;
}

// These also bring the group's total into a cuda::atomic, a cuda::atomic_ref or plain memory.
template <class __A, class __T, class __F> __TRICC_INLINE auto __update(__A &__atomic, __T __x, __F &, int) -> decltype(__operation<__F>::__update(__atomic, __x)) {
  return __operation<__F>::__update(__atomic, __x);
}
template <class __A, class __T, class __F> __TRICC_INLINE __T __update(__A &__atomic, __T __x, __F &__op, long) {
  auto __old = __atomic.load(__A::__relaxed);
  while (!__atomic.compare_exchange_weak(__old, __op(__old, __x), __A::__relaxed)) {}
  return __old;
}
template <class __G, class __A, class __T, class __F> __TRICC_INLINE void reduce_update_async(const __G &__group, __A &&__atomic, __T __x, __F __op) {
  auto __all = cooperative_groups::reduce(__group, __x, __op);
  if (__group.thread_rank() == 0) __update(__atomic, __all, __op, 0);
}
template <class __G, class __A, class __T, class __F> __TRICC_INLINE auto reduce_store_async(const __G &__group, __A &&__atomic, __T __x, __F __op) -> decltype(__atomic.store(__x)) {
  auto __all = cooperative_groups::reduce(__group, __x, __op);
  if (__group.thread_rank() == 0) __atomic.store(__all, __atomic.__relaxed);
}
template <class __G, class __U, class __T, class __F> __TRICC_INLINE void reduce_store_async(const __G &__group, __U *__to, __T __x, __F __op) {
  auto __all = cooperative_groups::reduce(__group, __x, __op);
  if (__group.thread_rank() == 0) *__to = __all;
}
template <class __T, class __G, class __A, class __F> __TRICC_INLINE __scans<__T> __scan_from(const __G &__group, __A &__atomic, __T __x, __F &__op) {
  __scans<__T> __own = __scan<__T>(__group, __x, __op);
  __T __old = __T();
  if (__group.thread_rank() == __group.size() - 1) __old = __update(__atomic, __own.__with, __op, 0);
  __old = __group.shfl(__old, __group.size() - 1);
  return {__op(__old, __own.__with), __group.thread_rank() ? __op(__old, __own.__without) : __old};
}
template <class __G, class __A, class __T, class __F = plus<__T>>
__TRICC_INLINE auto inclusive_scan_update(const __G &__group, __A &&__atomic, __T __x, __F __op = __F()) -> __TRICC_RESULT {
  return __scan_from<__TRICC_RESULT>(__group, __atomic, __x, __op).__with;
}
template <class __G, class __A, class __T, class __F = plus<__T>>
__TRICC_INLINE auto exclusive_scan_update(const __G &__group, __A &&__atomic, __T __x, __F __op = __F()) -> __TRICC_RESULT {
  return __scan_from<__TRICC_RESULT>(__group, __atomic, __x, __op).__without;
}
} // namespace cooperative_groups
