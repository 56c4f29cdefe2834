// Signs, exponents and significands, and the functions that only take a number apart or put one together.

// OpenCL lets the instructions flush a float.
BUILTIN T fabs(T x) { return BY_TYPE(__builtin_fabsf(x), FROM_BITS(MAGNITUDE_BITS(x))); }
BUILTIN T copysign(T x, T y) { return FROM_BITS(MAGNITUDE_BITS(x) | (BITS_OF(y) & SIGN_BIT)); }
BUILTIN T nan(UNSIGNED code) { return FROM_BITS(INFINITY_BITS | HIDDEN_BIT / 2 | (code & (HIDDEN_BIT - 1))); }

HELPER T negated_if(bool condition, T x) { return FROM_BITS(BITS_OF(x) ^ (condition ? SIGN_BIT : 0)); }

// These are in the order of the numbers, and both zeros have the same.
HELPER SIGNED ordinal(T x) { return IS_NEGATIVE(x) ? -MAGNITUDE_BITS(x) : BITS_OF(x); }

// Returns the m from 1 to 2 for which |x| is m 2^*e. Zero counts as a power of two far below the denormals, and infinity as the next after the largest.
HELPER T significand(T x, private int *e) {
  UNSIGNED bits = MAGNITUDE_BITS(x);
  bool is_denormal = bits < HIDDEN_BIT;
  bits = BITS_OF(EITHER(is_denormal, FROM_BITS(bits | POWER_BITS(0)) - 1, FROM_BITS(bits)));
  *e = (int)(bits >> FRACTION_BITS) - (is_denormal ? 2 * BIAS - 1 : BIAS);
  return FROM_BITS((bits & (HIDDEN_BIT - 1)) | POWER_BITS(0));
}

// Rounds m 2^e, where `digits` has the significand m with two more bits. The last is set if any further one would be.
HELPER T rounded(UNSIGNED digits, int e) {
  int field = e + BIAS - 1, below = AT_LEAST(-field, 0), shift = 2 + AT_MOST(below, DIGITS + 2);
  UNSIGNED kept = (digits + ((UNSIGNED)1 << (shift - 1)) - 1 + (digits >> shift & 1)) >> shift;
  return EITHER(e > BIAS, INFINITY, FROM_BITS(((UNSIGNED)(field + below) << FRACTION_BITS) + kept));
}

// m 2^n, for a positive, normal m, and an n of at most twice the bias in size.
HELPER T times_power_of_two(T m, int n) {
  return BY_TYPE(m * POWER_OF_TWO(n >> 1) * POWER_OF_TWO(n - (n >> 1)),
                 rounded(DIGITS_OF(m) << 2, n + (int)(BITS_OF(m) >> FRACTION_BITS) - BIAS));
}

// x c, for a positive c near 1.
HELPER T product(T x, T c) {
  if (!IS_DOUBLE || !IS_ORDINARY(x))
    return x * c;
  int e;
  T m = significand(x, &e);
  return copysign(times_power_of_two(m * c, e), x);
}

// An odd function of x, from its value for |x|. Near 0 it is a straight line, which keeps denormals.
HELPER T odd(T x, T y) { return EITHER(IS_TINY(x), x, negated_if(IS_NEGATIVE(x), y)); }
HELPER T odd(T x, T y, T slope) { return IS_TINY(x) ? product(x, slope) : negated_if(IS_NEGATIVE(x), y); }

LARGE_BUILTIN T ldexp(T x, int n) {
  int e;
  T m = significand(x, &e);
  n = AT_MOST(n, 4 * BIAS);
  T y = rounded(DIGITS_OF(m) << 2, e + AT_LEAST(n, -4 * BIAS));
  return EITHER(IS_ORDINARY(x), copysign(y, x), x);
}

BUILTIN T frexp(T x, generic int *exponent) {
  int e;
  T m = significand(x, &e);
  *exponent = IS_ORDINARY(x) ? e + 1 : 0;
  return EITHER(IS_ORDINARY(x), copysign(0.5f * m, x), x);
}

BUILTIN int ilogb(T x) {
  int e;
  significand(x, &e);
  return IS_ORDINARY(x) ? e : IS_ZERO(x) ? FP_ILOGB0 : IS_NAN(x) ? FP_ILOGBNAN : INT_MAX;
}

BUILTIN T logb(T x) { return IS_ORDINARY(x) ? (T)ilogb(x) : IS_ZERO(x) ? -INFINITY : x * x; }

BUILTIN T nextafter(T x, T y) {
  bool rises = ordinal(x) < ordinal(y);
  T next = FROM_BITS(IS_ZERO(x) ? (BITS_OF(y) & SIGN_BIT) | 1 : BITS_OF(x) + (rises == IS_NEGATIVE(x) ? -1 : 1));
  return IS_NAN(x) || IS_NAN(y) ? x + y : ordinal(x) == ordinal(y) ? y : next;
}
