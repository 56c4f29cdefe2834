// Atomics, fences and loads.
#pragma once

#define __TRICC_ATOMIC_FUNCTION(name, T, result) __TRICC_INLINE T name(T *__p, T __x) { return result; }
#define __TRICC_INTEGER_ATOMICS(T)                                                   \
  __TRICC_ATOMIC_FUNCTION(atomicAdd, T, __tricc_fetch_add(__p, __x))                 \
  __TRICC_ATOMIC_FUNCTION(atomicSub, T, __tricc_fetch_sub(__p, __x))                 \
  __TRICC_ATOMIC_FUNCTION(atomicMin, T, __tricc_fetch_min(__p, __x))                 \
  __TRICC_ATOMIC_FUNCTION(atomicMax, T, __tricc_fetch_max(__p, __x))                 \
  __TRICC_ATOMIC_FUNCTION(atomicAnd, T, __tricc_fetch_and(__p, __x))                 \
  __TRICC_ATOMIC_FUNCTION(atomicOr, T, __tricc_fetch_or(__p, __x))                   \
  __TRICC_ATOMIC_FUNCTION(atomicXor, T, __tricc_fetch_xor(__p, __x))                 \
  __TRICC_ATOMIC_FUNCTION(atomicExch, T, __tricc_exchange(__p, __x))                 \
  __TRICC_INLINE T atomicCAS(T *__p, T __expected, T __x) { return __tricc_compare_exchange(__p, __expected, __x); }
__TRICC_INTEGER_ATOMICS(int)
__TRICC_INTEGER_ATOMICS(unsigned)
__TRICC_INTEGER_ATOMICS(unsigned long long)
#ifdef __TRICC_HIP__
__TRICC_INTEGER_ATOMICS(unsigned long)
#endif
__TRICC_ATOMIC_FUNCTION(atomicMin, long long, __tricc_fetch_min(__p, __x))
__TRICC_ATOMIC_FUNCTION(atomicMax, long long, __tricc_fetch_max(__p, __x))

__TRICC_ATOMIC_FUNCTION(atomicAdd, float, __tricc_fetch_add(__p, __x))
__TRICC_ATOMIC_FUNCTION(atomicExch, float, __tricc_exchange(__p, __x))
// For older processors, CUDA's sources define this one themselves.
#if defined(__TRICC_HIP__) || __CUDA_ARCH__ >= 600
__TRICC_ATOMIC_FUNCTION(atomicAdd, double, __tricc_fetch_add(__p, __x))
#endif

#ifdef __NVPTX__
__TRICC_ATOMIC_FUNCTION(atomicInc, unsigned, __nvvm_atom_inc_gen_ui(__TRICC_FOR_DEVICE(__p), __x))
__TRICC_ATOMIC_FUNCTION(atomicDec, unsigned, __nvvm_atom_dec_gen_ui(__TRICC_FOR_DEVICE(__p), __x))

__TRICC_INLINE void __threadfence_block() { __nvvm_membar_cta(); }
__TRICC_INLINE void __threadfence() { __nvvm_membar_gl(); }
__TRICC_INLINE void __threadfence_system() { __nvvm_membar_sys(); }
#else
__TRICC_ATOMIC_FUNCTION(atomicInc, unsigned, __builtin_amdgcn_atomic_inc32(__p, __x, __ATOMIC_RELAXED, "agent"))
__TRICC_ATOMIC_FUNCTION(atomicDec, unsigned, __builtin_amdgcn_atomic_dec32(__p, __x, __ATOMIC_RELAXED, "agent"))

__TRICC_INLINE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__TRICC_INLINE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__TRICC_INLINE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
#endif

// What is atomic for the device is so for a block.
#define __TRICC_FOR_BLOCK(name) \
  template <class __T, class... __U> __TRICC_INLINE __T name##_block(__T *__p, __U... __x) { return name(__p, (__T)__x...); }
__TRICC_FOR_BLOCK(atomicAdd) __TRICC_FOR_BLOCK(atomicSub) __TRICC_FOR_BLOCK(atomicMin) __TRICC_FOR_BLOCK(atomicMax)
__TRICC_FOR_BLOCK(atomicAnd) __TRICC_FOR_BLOCK(atomicOr) __TRICC_FOR_BLOCK(atomicXor) __TRICC_FOR_BLOCK(atomicExch)
__TRICC_FOR_BLOCK(atomicInc) __TRICC_FOR_BLOCK(atomicDec) __TRICC_FOR_BLOCK(atomicCAS)

// Clang's own atomics are for the whole system. One loop serves every type, as these are seldom hot.
template <class __T, class __F> __TRICC_INLINE __T __tricc_system_update(__T *__p, __F __next) {
  auto __place = __TRICC_WORD(__p);
  for (auto __seen = *__place;;) {
    auto __assumed = __seen;
    __T __old = __builtin_bit_cast(__T, __assumed);
    __seen = __sync_val_compare_and_swap(__place, __assumed, __builtin_bit_cast(decltype(__seen), (__T)__next(__old)));
    if (__seen == __assumed) return __old;
  }
}
#define __TRICC_FOR_SYSTEM(name, next)                                                       \
  template <class __T, class __U> __TRICC_INLINE __T name##_system(__T *__p, __U __operand) { \
    return __tricc_system_update(__p, [__x = (__T)__operand](__T __old) { return next; });   \
  }
__TRICC_FOR_SYSTEM(atomicAdd, __old + __x) __TRICC_FOR_SYSTEM(atomicSub, __old - __x) __TRICC_FOR_SYSTEM(atomicExch, __x)
__TRICC_FOR_SYSTEM(atomicMin, __x < __old ? __x : __old) __TRICC_FOR_SYSTEM(atomicMax, __x > __old ? __x : __old)
__TRICC_FOR_SYSTEM(atomicAnd, __old & __x) __TRICC_FOR_SYSTEM(atomicOr, __old | __x) __TRICC_FOR_SYSTEM(atomicXor, __old ^ __x)
__TRICC_FOR_SYSTEM(atomicInc, __old >= __x ? 0 : __old + 1) __TRICC_FOR_SYSTEM(atomicDec, __old == 0 || __old > __x ? __x : __old - 1)
template <class __T, class __U, class __V> __TRICC_INLINE __T atomicCAS_system(__T *__p, __U __expected, __V __x) {
  return __sync_val_compare_and_swap(__p, (__T)__expected, (__T)__x);
}

template <class __T> __TRICC_INLINE __T __ldg(const __T *__p) { return *__p; }
