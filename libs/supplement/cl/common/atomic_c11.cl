// The atomics of OpenCL C 2.0: each is a relaxed operation between the fences its order asks for.

HELPER void fence_before(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_acquire)
    fence(order == memory_order_seq_cst ? order : memory_order_release, scope);
}

HELPER void fence_after(memory_order order, memory_scope scope) {
  if (order != memory_order_relaxed && order != memory_order_release)
    fence(order == memory_order_seq_cst ? order : memory_order_acquire, scope);
}

// ordered_*(object, ..., order, scope). BITS is the integer type that holds a T.
#define ORDERED_UPDATE(T, BITS, op)                                                           \
  HELPER T ordered_##op(volatile atomic_##T *p, T x, memory_order order, memory_scope scope) { \
    fence_before(order, scope);                                                               \
    BITS old = relaxed_##op((volatile BITS *)p, as_##BITS(x), scope);                         \
    fence_after(order, scope);                                                                \
    return as_##T(old);                                                                       \
  }

#define ORDERED_ACCESS(T, BITS)                                                                   \
  ORDERED_UPDATE(T, BITS, exchange)                                                               \
  HELPER T ordered_load(volatile atomic_##T *p, memory_order order, memory_scope scope) {         \
    fence_before(order, scope);                                                                   \
    BITS x = relaxed_load((volatile BITS *)p, scope);                                             \
    fence_after(order, scope);                                                                    \
    return as_##T(x);                                                                             \
  }                                                                                               \
  HELPER void ordered_store(volatile atomic_##T *p, T x, memory_order order, memory_scope scope) { \
    fence_before(order, scope);                                                                   \
    relaxed_store((volatile BITS *)p, as_##BITS(x), scope);                                       \
    fence_after(order, scope);                                                                    \
  }                                                                                               \
  HELPER bool ordered_compare_exchange(volatile atomic_##T *p, T *expected, T x,                  \
                                       memory_order success, memory_order failure,                \
                                       memory_scope scope) {                                      \
    BITS wanted = as_##BITS(*expected);                                                           \
    fence_before(success, scope);                                                                 \
    BITS old = relaxed_compare_exchange((volatile BITS *)p, wanted, as_##BITS(x), scope);         \
    if (old == wanted) {                                                                          \
      fence_after(success, scope);                                                                \
      return true;                                                                                \
    }                                                                                             \
    fence_after(failure, scope);                                                                  \
    *expected = as_##T(old);                                                                      \
    return false;                                                                                 \
  }

// The three forms of one function: with no order, with an order, and with a scope too.
#define FORMS(R, name, op, parameters, arguments)                                           \
  BUILTIN R atomic_##name(LIST parameters) {                                                \
    return ordered_##op(LIST arguments, memory_order_seq_cst, memory_scope_device);         \
  }                                                                                         \
  BUILTIN R atomic_##name##_explicit(LIST parameters, memory_order order) {                 \
    return ordered_##op(LIST arguments, order, memory_scope_device);                        \
  }                                                                                         \
  BUILTIN R atomic_##name##_explicit(LIST parameters, memory_order order, memory_scope scope) { \
    return ordered_##op(LIST arguments, order, scope);                                      \
  }

#define COMPARE_EXCHANGE(name, T, SPACE, EXPECTED)                                               \
  BUILTIN bool name(volatile SPACE atomic_##T *p, EXPECTED T *expected, T x) {                   \
    return ordered_compare_exchange(p, expected, x, memory_order_seq_cst, memory_order_seq_cst,  \
                                    memory_scope_device);                                        \
  }                                                                                              \
  BUILTIN bool name##_explicit(volatile SPACE atomic_##T *p, EXPECTED T *expected, T x,          \
                               memory_order success, memory_order failure) {                     \
    return ordered_compare_exchange(p, expected, x, success, failure, memory_scope_device);      \
  }                                                                                              \
  BUILTIN bool name##_explicit(volatile SPACE atomic_##T *p, EXPECTED T *expected, T x,          \
                               memory_order success, memory_order failure, memory_scope scope) { \
    return ordered_compare_exchange(p, expected, x, success, failure, scope);                    \
  }
#define COMPARE_EXCHANGES(T, SPACE, EXPECTED)                        \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, T, SPACE, EXPECTED) \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, T, SPACE, EXPECTED)
#define NAMED_COMPARE_EXCHANGES(T, SPACE) \
  COMPARE_EXCHANGES(T, SPACE, global) COMPARE_EXCHANGES(T, SPACE, local) COMPARE_EXCHANGES(T, SPACE, private)

#define EACH_ATOMIC_SPACE(M, ...) M(global, __VA_ARGS__) M(local, __VA_ARGS__) M(generic, __VA_ARGS__)

#define UPDATE(SPACE, T, op, OPERAND) FORMS(T, op, op, (volatile SPACE atomic_##T *p, OPERAND x), (p, (T)x))

#define ACCESS(SPACE, T)                                                                         \
  BUILTIN void atomic_init(volatile SPACE atomic_##T *p, T x) { __opencl_atomic_init(p, x); }    \
  FORMS(T, load, load, (volatile SPACE atomic_##T *p), (p))                                      \
  FORMS(void, store, store, (volatile SPACE atomic_##T *p, T x), (p, x))                         \
  UPDATE(SPACE, T, exchange, T)

#define ATOMIC_TYPE(T, BITS)                                           \
  ORDERED_ACCESS(T, BITS)                                              \
  EACH_ATOMIC_SPACE(ACCESS, T)                                         \
  NAMED_COMPARE_EXCHANGES(T, global) NAMED_COMPARE_EXCHANGES(T, local) \
  COMPARE_EXCHANGES(T, generic, generic)

#define FETCH(T, op) ORDERED_UPDATE(T, T, op) EACH_ATOMIC_SPACE(UPDATE, T, op, T)
#define ATOMIC_INTEGER(T)                                                        \
  ATOMIC_TYPE(T, T)                                                              \
  FETCH(T, fetch_add) FETCH(T, fetch_sub) FETCH(T, fetch_and) FETCH(T, fetch_or) \
  FETCH(T, fetch_xor) FETCH(T, fetch_min) FETCH(T, fetch_max)

EACH_ATOMIC_INTEGER(ATOMIC_INTEGER)
ATOMIC_TYPE(float, uint)
ATOMIC_TYPE(double, ulong)

// An atomic_uintptr_t is also moved by a ptrdiff_t.
EACH_ATOMIC_SPACE(UPDATE, uintptr_t, fetch_add, ptrdiff_t)
EACH_ATOMIC_SPACE(UPDATE, uintptr_t, fetch_sub, ptrdiff_t)

#define FLAG(SPACE, _)                                                                \
  FORMS(bool, flag_test_and_set, exchange, (volatile SPACE atomic_flag *p), (p, 1))   \
  FORMS(void, flag_clear, store, (volatile SPACE atomic_flag *p), (p, 0))
EACH_ATOMIC_SPACE(FLAG, )
