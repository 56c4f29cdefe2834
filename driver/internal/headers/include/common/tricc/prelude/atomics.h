// The atomics and fences that every SDK has.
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
#elif defined(__SPIRV__)
__TRICC_ATOMIC_FUNCTION(atomicInc, unsigned, __tricc_update(__p, __x, __old >= __operand ? 0 : __old + 1))
__TRICC_ATOMIC_FUNCTION(atomicDec, unsigned, __tricc_update(__p, __x, __old == 0 || __old > __operand ? __operand : __old - 1))

__TRICC_INLINE void __threadfence_block() { __tricc_fence(__TRICC_ALL_MEMORY, __ATOMIC_ACQ_REL, __tricc_work_group); }
__TRICC_INLINE void __threadfence() { __tricc_fence(__TRICC_ALL_MEMORY, __ATOMIC_SEQ_CST, __tricc_device); }
__TRICC_INLINE void __threadfence_system() { __threadfence(); } // the widest scope that all devices have
#else
__TRICC_ATOMIC_FUNCTION(atomicInc, unsigned, __builtin_amdgcn_atomic_inc32(__p, __x, __ATOMIC_RELAXED, "agent"))
__TRICC_ATOMIC_FUNCTION(atomicDec, unsigned, __builtin_amdgcn_atomic_dec32(__p, __x, __ATOMIC_RELAXED, "agent"))

__TRICC_INLINE void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__TRICC_INLINE void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__TRICC_INLINE void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
#endif
