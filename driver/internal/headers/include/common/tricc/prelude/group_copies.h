// Copies by a cooperative group, as in <cooperative_groups/memcpy_async.h>.
#pragma once
#pragma clang system_header

#include "copies.h"
#include "groups.h"

namespace cooperative_groups {
using cuda::aligned_size_t;

template <class __G, class __T, class __Size> __TRICC_INLINE void memcpy_async(const __G &__group, __T *__to, const __T *__from, __Size __bytes) {
  cuda::__copy<true>(__to, __from, __bytes, __group.thread_rank(), __group.size());
  __pipeline_commit();
}
// These sizes count elements, and the smaller holds.
template <class __G, class __T, class __Room, class __Size>
__TRICC_INLINE void memcpy_async(const __G &__group, __T *__to, __Room __room, const __T *__from, __Size __count) {
  cooperative_groups::memcpy_async(__group, __to, __from, sizeof(__T) * ((size_t)__room < (size_t)__count ? (size_t)__room : (size_t)__count));
}

template <unsigned __unfinished, class __G> __TRICC_INLINE void wait_prior(const __G &__group) {
  __pipeline_wait_prior(__unfinished);
  __group.sync();
}
template <class __G> __TRICC_INLINE void wait(const __G &__group) { wait_prior<0>(__group); }
} // namespace cooperative_groups
