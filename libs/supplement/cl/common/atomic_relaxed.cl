// Atomic operations on 32-bit and 64-bit integers that order no other access.
// The optimiser recovers the address space of their generic pointers.

#define EACH_ATOMIC_INTEGER(M) M(int) M(uint) M(long) M(ulong)

#if __CLANG_ATOMIC_LONG_LOCK_FREE == 2

// The device's scope stands in for the narrower ones.
#define AT_SCOPE(op, ...)                                                  \
  (scope == SCOPE_ALL_DEVICES                                              \
       ? __opencl_atomic_##op(__VA_ARGS__, __ATOMIC_RELAXED, SCOPE_ALL_DEVICES) \
       : __opencl_atomic_##op(__VA_ARGS__, __ATOMIC_RELAXED, memory_scope_device))

#define RELAXED_UPDATE(T, op)                                           \
  HELPER T plain_##op(volatile T *p, T x, memory_scope scope) {         \
    return AT_SCOPE(op, (volatile atomic_##T *)p, x);                   \
  }

#define RELAXED(T)                                                                           \
  HELPER T relaxed_load(volatile T *p, memory_scope scope) {                                 \
    return AT_SCOPE(load, (volatile atomic_##T *)p);                                         \
  }                                                                                          \
  HELPER void relaxed_store(volatile T *p, T x, memory_scope scope) {                        \
    AT_SCOPE(store, (volatile atomic_##T *)p, x);                                            \
  }                                                                                          \
  HELPER T plain_compare_exchange(volatile T *p, T expected, T x, memory_scope scope) {      \
    (void)AT_SCOPE(compare_exchange_strong, (volatile atomic_##T *)p, &expected, x, __ATOMIC_RELAXED); \
    return expected;                                                                         \
  }                                                                                          \
  RELAXED_UPDATE(T, exchange) RELAXED_UPDATE(T, fetch_add) RELAXED_UPDATE(T, fetch_sub)      \
  RELAXED_UPDATE(T, fetch_and) RELAXED_UPDATE(T, fetch_or) RELAXED_UPDATE(T, fetch_xor)      \
  RELAXED_UPDATE(T, fetch_min) RELAXED_UPDATE(T, fetch_max)
EACH_ATOMIC_INTEGER(RELAXED)

#else

// For NVPTX, clang 15 turns the built-ins above into library calls. Its back end emits the
// older ones below as plain atom instructions, and in PTX a volatile access is a relaxed one.
#define RELAXED_UPDATE(T, op, builtin) \
  HELPER T plain_##op(volatile T *p, T x, memory_scope scope) { return builtin((T *)p, x); }

#define RELAXED(T, suffix)                                                                    \
  HELPER T relaxed_load(volatile T *p, memory_scope scope) { return *p; }                     \
  HELPER void relaxed_store(volatile T *p, T x, memory_scope scope) { *p = x; }               \
  HELPER T plain_compare_exchange(volatile T *p, T expected, T x, memory_scope scope) {       \
    return __sync_val_compare_and_swap(p, expected, x);                                       \
  }                                                                                           \
  RELAXED_UPDATE(T, exchange, __sync_swap)                                                    \
  RELAXED_UPDATE(T, fetch_add, __sync_fetch_and_add)                                          \
  RELAXED_UPDATE(T, fetch_sub, __sync_fetch_and_sub)                                          \
  RELAXED_UPDATE(T, fetch_and, __sync_fetch_and_and)                                          \
  RELAXED_UPDATE(T, fetch_or, __sync_fetch_and_or)                                            \
  RELAXED_UPDATE(T, fetch_xor, __sync_fetch_and_xor)                                          \
  RELAXED_UPDATE(T, fetch_min, __nvvm_atom_min_gen_##suffix)                                  \
  RELAXED_UPDATE(T, fetch_max, __nvvm_atom_max_gen_##suffix)
RELAXED(int, i) RELAXED(uint, ui) RELAXED(long, l) RELAXED(ulong, ul)

#endif

#ifdef ERRATUM_NVPTX_ALL_DEVICES
// In the PTX of a function with this name, tricc adds the scope that the code generator leaves out.
#define SCOPED(T, op, parameters, arguments)                                              \
  static __attribute__((overloadable, noinline)) T __tricc_system_scope_##op parameters { \
    return plain_##op(LIST arguments, SCOPE_ALL_DEVICES);                                 \
  }                                                                                       \
  HELPER T relaxed_##op(LIST parameters, memory_scope scope) {                            \
    return scope == SCOPE_ALL_DEVICES ? __tricc_system_scope_##op arguments               \
                                      : plain_##op(LIST arguments, scope);                \
  }
#else
#define SCOPED(T, op, parameters, arguments) \
  HELPER T relaxed_##op(LIST parameters, memory_scope scope) { return plain_##op(LIST arguments, scope); }
#endif

// `parameters` and `arguments` come in parentheses.
#define SCOPED_UPDATE(T, op) SCOPED(T, op, (volatile T *p, T x), (p, x))
#define SCOPED_UPDATES(T)                                                              \
  SCOPED(T, compare_exchange, (volatile T *p, T expected, T x), (p, expected, x))      \
  SCOPED_UPDATE(T, exchange) SCOPED_UPDATE(T, fetch_add) SCOPED_UPDATE(T, fetch_sub)   \
  SCOPED_UPDATE(T, fetch_and) SCOPED_UPDATE(T, fetch_or) SCOPED_UPDATE(T, fetch_xor)   \
  SCOPED_UPDATE(T, fetch_min) SCOPED_UPDATE(T, fetch_max)
EACH_ATOMIC_INTEGER(SCOPED_UPDATES)
