// The kin of the error function, and lengths.

#define SQRT_HALF_TAIL_double -4.833646656726457e-17
#define SQRT_HALF_TAIL_float 1.21016175e-8f

// From `far`, erfc would underflow and its asymptotic series is exact.
#define ERRORS(T, f, far, steps)                                                                             \
  IMPORT T exp(T), log(T), erf(T), erfc(T), sqrt(T), cbrt(T), ldexp(T, int);                                 \
  IMPORT int ilogb(T);                                                                                       \
  SPECIAL(T, erfcx, erfcx)(T x) {                                                                            \
    if (x < -far - 1)                                                                                        \
      return INFINITY;                                                                                       \
    T square = x * x, sum = 1;                                                                               \
    if (x < far)                                                                                             \
      return exp(square) * (erfc(x) * (1 + fused(x, x, -square)));                                           \
    for (int k = 15; k > 0; k -= 2)                                                                          \
      sum = 1 - sum * k * QUOTIENT((T)0.5, square);                                                          \
    return QUOTIENT(sum * (T)(M_2_SQRTPI / 2), x);                                                           \
  }                                                                                                          \
  /* In the tail, what the argument loses to rounding matters. */                                            \
  SPECIAL(T, normcdf, ncdf)(T x) {                                                                           \
    T z = -x * (T)M_SQRT1_2, lost = fused(-x, (T)M_SQRT1_2, -z) - x * SQRT_HALF_TAIL_##T;                    \
    return erfc(z) * (z > 1 && z < 30 ? (T)0.5 - z * lost : (T)0.5);                                         \
  }                                                                                                          \
  /* The r at which erf is x and erfc is y, by Newton's method. In the tail it starts from Winitzki's formula. */ \
  static __attribute__((overloadable)) T inverse_error(T x, T y) {                                           \
    if (!(y > 0))                                                                                            \
      return y == 0 ? INFINITY : NAN;                                                                        \
    const T half_root_pi = 1 / M_2_SQRTPI, a = 0.147;                                                        \
    T log_y = log(y), l = log_y + log(2 - y), b = (T)M_2_PI / a + l / 2;                                     \
    T r = x < (T)0.5 ? x * half_root_pi * (1 + (T)0.3 * x * x) : sqrt(sqrt(b * b - l / a) - b);              \
    _Pragma("nounroll") for (int i = 0; i < steps; i++) {                                                    \
      T scaled = x < (T)0.5 ? 0 : VENDORS_##T(erfcx, erfcx)(r);                                              \
      r += half_root_pi * (x < (T)0.5 ? (x - erf(r)) * exp(r * r) : (log(scaled) - fused(r, r, log_y)) * scaled); \
    }                                                                                                        \
    return r;                                                                                                \
  }                                                                                                          \
  SPECIAL(T, erfinv, erfinv)(T x) {                                                                          \
    return __builtin_copysign##f(inverse_error(__builtin_fabs##f(x), 1 - __builtin_fabs##f(x)), x);          \
  }                                                                                                          \
  SPECIAL(T, erfcinv, erfcinv)(T y) { return __builtin_copysign##f(inverse_error(__builtin_fabs##f(1 - y), y > 1 ? 2 - y : y), 1 - y); } \
  SPECIAL(T, normcdfinv, ncdfinv)(T p) { return 0 - (T)M_SQRT2 * VENDORS_##T(erfcinv, erfcinv)(2 * p); }     \
                                                                                                             \
  SPECIAL(T, rcbrt, rcbrt)(T x) { return QUOTIENT(1, cbrt(x)); }                                             \
  /* The length, or its reciprocal. The lanes are scaled so that no square overflows. */                     \
  HELPER T scaled_length(T##4 v, bool inverts) {                                                             \
    T most = 0, sum = 0;                                                                                     \
    _Pragma("unroll") for (int i = 0; i < 4; i++) most = __builtin_fmax##f(most, __builtin_fabs##f(v[i]));   \
    if (most == INFINITY)                                                                                    \
      return inverts ? 0 : most;                                                                             \
    int scale = most == 0 ? 0 : ilogb(most);                                                                 \
    _Pragma("unroll") for (int i = 0; i < 4; i++) sum = fused(ldexp(v[i], -scale), ldexp(v[i], -scale), sum); \
    return inverts ? ldexp(QUOTIENT(1, sqrt(sum)), -scale) : ldexp(sqrt(sum), scale);                        \
  }                                                                                                          \
  SPECIAL(T, rhypot, rhypot)(T x, T y) { return scaled_length((T##4)(x, y, 0, 0), true); }                   \
  SPECIAL(T, norm3d, len3)(T x, T y, T z) { return scaled_length((T##4)(x, y, z, 0), false); }               \
  SPECIAL(T, rnorm3d, rlen3)(T x, T y, T z) { return scaled_length((T##4)(x, y, z, 0), true); }              \
  SPECIAL(T, norm4d, len4)(T x, T y, T z, T w) { return scaled_length((T##4)(x, y, z, w), false); }          \
  SPECIAL(T, rnorm4d, rlen4)(T x, T y, T z, T w) { return scaled_length((T##4)(x, y, z, w), true); }
ERRORS(float, f, 9, 2)
ERRORS(double, , 26, 3)
