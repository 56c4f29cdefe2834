// ldexp. libclc's flushes float denormals, and loses a NaN in double.

#if defined(ERRATUM_LIBCLC_LDEXP) || defined(ERRATUM_LIBCLC_AMD_LDEXP)
#define WITH_ONE_EXPONENT(N, T) \
  BUILTIN T##N ldexp(T##N x, int n) { return ldexp(x, (int##N)n); }

// Three factors reach from one end of the range to the other. A step down is a significand short
// of the full one, so that if its product is rounded, the next factor makes it zero anyway.
#define LDEXP(T, BITS, LIMITS)                                                       \
  BUILTIN T ldexp(T x, int n) {                                                      \
    const int bias = LIMITS##_MAX_EXP - 1, fraction_bits = LIMITS##_MANT_DIG - 1;    \
    const int lowest = 1 - bias, step_down = lowest + LIMITS##_MANT_DIG;             \
    for (int factor = 0; factor < 3; factor++) {                                     \
      int step = n > bias ? bias : n >= lowest ? n : factor < 2 ? step_down : lowest; \
      x *= as_##T((BITS)(step + bias) << fraction_bits);                             \
      n -= step;                                                                     \
    }                                                                                \
    return x;                                                                        \
  }                                                                                  \
  VECTORIZE2(T, ldexp, T, int)                                                       \
  EACH_VECTOR(WITH_ONE_EXPONENT, T)
LDEXP(float, int, FLT)
LDEXP(double, long, DBL)
#endif
