// Barriers in memory and pipelines of copies, as in <cuda/barrier> and <cuda/pipeline>.
#pragma once
#pragma clang system_header

#include "copies.h"
#include "cuda_atomic.h"

namespace cuda {
struct __no_completion { __TRICC_MEMBER void operator()() const {} };

template <thread_scope __scope, class __Completion = __no_completion> class alignas(8) barrier {
  // The top bit is the parity of the phase, and the others count the arrivals that it still needs.
  static constexpr unsigned __parity = 1u << 31;
  atomic<unsigned, __scope> __state, __expected;
  [[no_unique_address]] __Completion __complete;

public:
  typedef unsigned long long arrival_token;
  barrier() = default;
  constexpr explicit barrier(ptrdiff_t __count, __Completion __complete = __Completion()) : __state(__count), __expected(__count), __complete(__complete) {}
  friend __host__ __device__ void init(barrier *__b, ptrdiff_t __count, __Completion __complete = __Completion()) { new (__b) barrier(__count, __complete); }
  static constexpr ptrdiff_t max() { return __parity - 1; }

  __TRICC_MEMBER arrival_token arrive(ptrdiff_t __count = 1) {
    unsigned __old = __state.fetch_sub(__count, memory_order_acq_rel);
    if (__old % __parity == __count) {
      __complete();
      __state.fetch_add(__parity + __expected.load(memory_order_relaxed), memory_order_release);
    }
#ifdef __AMDGCN__
    __builtin_amdgcn_wave_barrier(); // Or the other lanes might be left to wait before the last has had its turn.
#endif
    return __old / __parity;
  }
  __TRICC_MEMBER void arrive_and_drop() {
    __expected.fetch_sub(1, memory_order_relaxed);
    arrive();
  }
  __TRICC_MEMBER void wait_parity(bool __phase) const {
    while (__state.load(memory_order_relaxed) / __parity == __phase) __nanosleep(64);
    atomic_thread_fence(memory_order_acquire, __scope);
  }
  __TRICC_MEMBER void wait(arrival_token &&__token) const { wait_parity(__token); }
  __TRICC_MEMBER void arrive_and_wait() { wait(arrive()); }
};
namespace std {
template <class __Completion = __no_completion> using barrier = cuda::barrier<thread_scope_system, __Completion>;
}

enum class pipeline_role { producer, consumer };

// A stage is filled when every producer has committed it, and emptied when every consumer has released it.
template <thread_scope __scope> struct __stage { barrier<__scope> __filled, __emptied; };
template <thread_scope __scope, unsigned char __Stages> struct pipeline_shared_state {
  __stage<__scope> __stages[__Stages];
  atomic<unsigned, __scope> __members;
};

template <thread_scope __scope> class pipeline {
  __stage<__scope> *__stages;
  atomic<unsigned, __scope> *__members;
  unsigned char __count;
  // Each is a stage and the parity of its phase, and so counts to twice the stages.
  unsigned __head = 0, __tail = 0;

public:
  template <class __G, unsigned char __Stages>
  __TRICC_MEMBER pipeline(const __G &__group, pipeline_shared_state<__scope, __Stages> *__shared, bool __produces, bool __consumes)
      : __stages(__shared->__stages), __members(&__shared->__members), __count(__Stages) {
    // The low half of the word counts the producers, and the high half the consumers.
    if (__group.thread_rank() == 0) __members->store(0, memory_order_relaxed);
    __group.sync();
    __members->fetch_add(__produces | __consumes << 16, memory_order_relaxed);
    __group.sync();
    if (__group.thread_rank() == 0) {
      unsigned __roles = __members->exchange(__group.size(), memory_order_relaxed);
      for (__stage<__scope> &__s : __shared->__stages) init(&__s.__filled, __roles & 0xffff), init(&__s.__emptied, __roles >> 16);
    }
    __group.sync();
  }
  __TRICC_MEMBER pipeline(pipeline &&__other)
      : __stages(__other.__stages), __members(__other.__members), __count(__other.__count), __head(__other.__head), __tail(__other.__tail) {
    __other.__members = nullptr;
  }
  __TRICC_MEMBER ~pipeline() {
    if (__members) quit();
  }

  // The phase before the first counts as complete, so every stage starts empty.
  __TRICC_MEMBER void producer_acquire() { __stages[__head % __count].__emptied.wait_parity(__head < __count); }
  __TRICC_MEMBER void producer_commit() {
    __stages[__head % __count].__filled.arrive();
    __head = (__head + 1) % (2 * __count);
  }
  __TRICC_MEMBER void consumer_wait() { __stages[__tail % __count].__filled.wait_parity(__tail >= __count); }
  __TRICC_MEMBER void consumer_release() {
    __stages[__tail % __count].__emptied.arrive();
    __tail = (__tail + 1) % (2 * __count);
  }
  __TRICC_MEMBER bool quit() {
    bool __is_last = __members->fetch_sub(1, memory_order_acq_rel) == 1;
    __members = nullptr;
    return __is_last;
  }
};

template <> class pipeline<thread_scope_thread> {
public:
  unsigned __batches = 0; // committed, and not yet waited for
  __TRICC_MEMBER void producer_acquire() {}
  __TRICC_MEMBER void producer_commit() { __pipeline_commit(), __batches++; }
  __TRICC_MEMBER void consumer_wait() { __pipeline_wait_prior(__batches -= __batches > 0); }
  __TRICC_MEMBER void consumer_release() {}
  __TRICC_MEMBER bool quit() { return true; }
};
template <unsigned char __unfinished> __TRICC_INLINE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &__pipe) {
  __pipeline_wait_prior(__unfinished);
  if (__pipe.__batches > __unfinished) __pipe.__batches = __unfinished;
}
template <class __B> __TRICC_INLINE void pipeline_producer_commit(pipeline<thread_scope_thread> &, __B &) { __pipeline_commit(), __pipeline_wait_prior(0); }

__TRICC_INLINE pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <class __G, thread_scope __scope, unsigned char __Stages>
__TRICC_INLINE pipeline<__scope> make_pipeline(const __G &__group, pipeline_shared_state<__scope, __Stages> *__shared) {
  return {__group, __shared, true, true};
}
template <class __G, thread_scope __scope, unsigned char __Stages>
__TRICC_INLINE pipeline<__scope> make_pipeline(const __G &__group, pipeline_shared_state<__scope, __Stages> *__shared, pipeline_role __role) {
  return {__group, __shared, __role == pipeline_role::producer, __role == pipeline_role::consumer};
}
template <class __G, thread_scope __scope, unsigned char __Stages>
__TRICC_INLINE pipeline<__scope> make_pipeline(const __G &__group, pipeline_shared_state<__scope, __Stages> *__shared, size_t __producers) {
  return make_pipeline(__group, __shared, __group.thread_rank() < __producers ? pipeline_role::producer : pipeline_role::consumer);
}

// A copy may lag only in one thread's own pipeline, since a barrier here would not know of it.
template <class> struct __signal;
template <thread_scope __scope> struct __signal<pipeline<__scope>> { static constexpr bool __may_lag = __scope == thread_scope_thread; };
template <thread_scope __scope, class __F> struct __signal<barrier<__scope, __F>> { static constexpr bool __may_lag = false; };
template <class __T, class __U, class __Size, class __S> __TRICC_INLINE void memcpy_async(__T *__to, const __U *__from, __Size __bytes, __S &) {
  __copy<__signal<__S>::__may_lag>(__to, __from, __bytes);
}
template <class __G, class __T, class __U, class __Size, class __S>
__TRICC_INLINE void memcpy_async(const __G &__group, __T *__to, const __U *__from, __Size __bytes, __S &) {
  __copy<__signal<__S>::__may_lag>(__to, __from, __bytes, __group.thread_rank(), __group.size());
}
} // namespace cuda
