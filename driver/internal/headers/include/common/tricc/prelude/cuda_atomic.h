// Atomics with an order and a scope, as in <cuda/atomic>. Each is a relaxed one, with fences around it.
#pragma once
#pragma clang system_header

#include "intrinsics.h"

#define __TRICC_ORDERS(X) X(relaxed) X(consume) X(acquire) X(release) X(acq_rel) X(seq_cst)

namespace cuda {
enum thread_scope { thread_scope_system, thread_scope_device, thread_scope_block, thread_scope_thread = 10 };

namespace std {
#define __TRICC_ORDER_NAME(name) memory_order_##name,
enum memory_order { __TRICC_ORDERS(__TRICC_ORDER_NAME) };
}
using std::memory_order;
#define __TRICC_USE_ORDER(name) using std::memory_order_##name;
__TRICC_ORDERS(__TRICC_USE_ORDER)

__TRICC_INLINE void atomic_thread_fence(memory_order __order, thread_scope __scope = thread_scope_system) {
  if (__order == memory_order_relaxed) return;
  if (__scope == thread_scope_system) __threadfence_system();
  else if (__scope == thread_scope_device) __threadfence();
  else __threadfence_block();
}

// It has the fences of one access: before it if that releases, and after it if that acquires.
template <thread_scope __scope> struct __fenced {
  memory_order __order;
  __TRICC_MEMBER explicit __fenced(memory_order __order) : __order(__order) {
    if (__order >= memory_order_release) atomic_thread_fence(__order, __scope);
  }
  __TRICC_MEMBER ~__fenced() {
    if (__order != memory_order_release) atomic_thread_fence(__order, __scope);
  }
};

// After libstdc++'s headers, clang 15 no longer has its built-in trait for this.
template <class __T, class = decltype(__T() % __T())> constexpr bool __is_whole(int) { return true; }
template <class> constexpr bool __is_whole(long) { return false; }

template <class __T> struct __difference { typedef __T __type; };
template <class __T> struct __difference<__T *> { typedef ptrdiff_t __type; };

// The operations on the value that __Place holds or refers to.
template <class __T, thread_scope __scope, class __Place> class __atomic : protected __Place {
  static_assert(sizeof(__T) <= 8 && (sizeof(__T) & (sizeof(__T) - 1)) == 0, "an atomic must have 1, 2, 4 or 8 bytes");
  typedef typename __tricc_piece<sizeof(__T)>::__type __Bits;
  typedef typename __difference<__T>::__type __Step;
  // As HIP's built-ins number the system, the device and the block.
  static constexpr int __reach = __scope == thread_scope_system ? 5 : __scope == thread_scope_device ? 4 : 3;

#define __TRICC_RELAXED(name, T, ...)                                                                             \
  (__scope == thread_scope_system ? __hip_atomic_##name((T *)this->__address(), __VA_ARGS__, __ATOMIC_RELAXED, __reach) \
                                  : __hip_atomic_##name(__TRICC_FOR_DEVICE((T *)this->__address()), __VA_ARGS__, __ATOMIC_RELAXED, __reach))
  template <class __F> __TRICC_MEMBER __T __update(__F __next) const {
    __T __old = load(__relaxed);
    while (!compare_exchange_weak(__old, __next(__old), __relaxed)) {}
    return __old;
  }

public:
  using __Place::__Place;
  typedef __T value_type;
  static constexpr memory_order __relaxed = memory_order_relaxed;
  static constexpr bool is_always_lock_free = true;
  __TRICC_MEMBER bool is_lock_free() const { return true; }

#ifdef __NVPTX__
  // PTX's volatile is relaxed, for the system.
#define __TRICC_RELAXED_LOAD(p) *(volatile __Bits *)p
#define __TRICC_RELAXED_STORE(p, x) *(volatile __Bits *)p = x
#else
#define __TRICC_RELAXED_LOAD(p) __hip_atomic_load((__Bits *)p, __ATOMIC_RELAXED, __reach)
#define __TRICC_RELAXED_STORE(p, x) __hip_atomic_store((__Bits *)p, x, __ATOMIC_RELAXED, __reach)
#endif
  __TRICC_MEMBER __T load(memory_order __order = memory_order_seq_cst) const {
    __fenced<__scope> __fences(__order);
    return __builtin_bit_cast(__T, (__Bits)__TRICC_RELAXED_LOAD(this->__address()));
  }
  __TRICC_MEMBER void store(__T __x, memory_order __order = memory_order_seq_cst) const {
    __fenced<__scope> __fences(__order);
    __TRICC_RELAXED_STORE(this->__address(), __builtin_bit_cast(__Bits, __x));
  }
  __TRICC_MEMBER operator __T() const { return load(); }
  __TRICC_MEMBER __T exchange(__T __x, memory_order __order = memory_order_seq_cst) const {
    __fenced<__scope> __fences(__order);
    return __builtin_bit_cast(__T, __TRICC_RELAXED(exchange, __Bits, __builtin_bit_cast(__Bits, __x)));
  }
  __TRICC_MEMBER bool compare_exchange_strong(__T &__expected, __T __x, memory_order __order = memory_order_seq_cst, memory_order __failure = __relaxed) const {
    __fenced<__scope> __fences(__failure == __relaxed ? __order : memory_order_seq_cst);
    __Bits __found = __builtin_bit_cast(__Bits, __expected);
    bool __swapped = __TRICC_RELAXED(compare_exchange_strong, __Bits, &__found, __builtin_bit_cast(__Bits, __x), __ATOMIC_RELAXED);
    __expected = __builtin_bit_cast(__T, __found);
    return __swapped;
  }
  __TRICC_MEMBER bool compare_exchange_weak(__T &__expected, __T __x, memory_order __order = memory_order_seq_cst, memory_order __failure = __relaxed) const {
    return compare_exchange_strong(__expected, __x, __order, __failure);
  }

  // What the hardware lacks for a type is a loop.
#define __TRICC_FETCH_MEMBER(name, Operand, isBuiltIn, next)                                        \
  __TRICC_MEMBER __T fetch_##name(Operand __x, memory_order __order = memory_order_seq_cst) const { \
    __fenced<__scope> __fences(__order);                                                            \
    if constexpr (sizeof(__T) >= 4 && (isBuiltIn)) return __TRICC_RELAXED(fetch_##name, __T, __x);  \
    else return __update([=](__T __old) -> __T { return next; });                                   \
  }
  __TRICC_FETCH_MEMBER(add, __Step, __is_same(__Step, __T), __old + __x)
  __TRICC_FETCH_MEMBER(and, __T, true, __old & __x)
  __TRICC_FETCH_MEMBER(or, __T, true, __old | __x)
  __TRICC_FETCH_MEMBER(xor, __T, true, __old ^ __x)
  __TRICC_FETCH_MEMBER(min, __T, __is_whole<__T>(0), __x < __old ? __x : __old)
  __TRICC_FETCH_MEMBER(max, __T, __is_whole<__T>(0), __x > __old ? __x : __old)
  __TRICC_MEMBER __T fetch_sub(__Step __x, memory_order __order = memory_order_seq_cst) const {
    if constexpr (__is_whole<__Step>(0)) return fetch_add(0ull - __x, __order);
    else return fetch_add(-__x, __order);
  }

#define __TRICC_ASSIGNMENT(op, name, Operand) __TRICC_MEMBER __T operator op##=(Operand __x) const { return fetch_##name(__x) op __x; }
  __TRICC_ASSIGNMENT(+, add, __Step) __TRICC_ASSIGNMENT(-, sub, __Step) __TRICC_ASSIGNMENT(&, and, __T) __TRICC_ASSIGNMENT(|, or, __T) __TRICC_ASSIGNMENT(^, xor, __T)
  __TRICC_MEMBER __T operator++() const { return *this += 1; }
  __TRICC_MEMBER __T operator--() const { return *this -= 1; }
  __TRICC_MEMBER __T operator++(int) const { return fetch_add(1); }
  __TRICC_MEMBER __T operator--(int) const { return fetch_sub(1); }

  __TRICC_MEMBER void wait(__T __old, memory_order __order = memory_order_seq_cst) const {
    while (__builtin_bit_cast(__Bits, load(__order)) == __builtin_bit_cast(__Bits, __old)) __nanosleep(64);
  }
  __TRICC_MEMBER void notify_one() const {}
  __TRICC_MEMBER void notify_all() const {}
};

template <class __T> struct __held {
  alignas(sizeof(__T)) mutable __T __value;
  __held() = default;
  __held(const __held &) = delete;
  constexpr __held(__T __value) : __value(__value) {}
  __TRICC_MEMBER __T *__address() const { return &__value; }
};
template <class __T> struct __referred {
  __T *__pointer;
  constexpr explicit __referred(__T &__value) : __pointer(&__value) {}
  __TRICC_MEMBER __T *__address() const { return __pointer; }
};

template <class __T, thread_scope __scope = thread_scope_system> struct atomic : __atomic<__T, __scope, __held<__T>> {
  using __atomic<__T, __scope, __held<__T>>::__atomic;
  __TRICC_MEMBER __T operator=(__T __x) { return this->store(__x), __x; }
};
template <class __T, thread_scope __scope = thread_scope_system> struct atomic_ref : __atomic<__T, __scope, __referred<__T>> {
  static constexpr size_t required_alignment = sizeof(__T);
  constexpr explicit atomic_ref(__T &__value) : __atomic<__T, __scope, __referred<__T>>(__value) {}
  __TRICC_MEMBER __T operator=(__T __x) const { return this->store(__x), __x; }
};

namespace std {
template <class __T> using atomic = cuda::atomic<__T>;
template <class __T> using atomic_ref = cuda::atomic_ref<__T>;
__TRICC_INLINE void atomic_thread_fence(memory_order __order) { cuda::atomic_thread_fence(__order); }
}
} // namespace cuda
