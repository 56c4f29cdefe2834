// Whole numbers, extremes and remainders.

// These are for an x below 2^52 in size, and give a zero any sign. Lavapipe's instructions are wrong for doubles.
#if IS_DOUBLE
HELPER T nearest_whole(T x) { return x + copysign(0x1p52, x) - copysign(0x1p52, x); }
HELPER T whole_below(T x) { return nearest_whole(x) - (nearest_whole(x) > x ? 1.0 : 0.0); }
#else
HELPER T nearest_whole(T x) { return __builtin_rintf(x); }
HELPER T whole_below(T x) { return __builtin_floorf(x); }
#endif

// Vulkan does not hold its rounding instructions to the sign of a zero, infinities or NaN.
HELPER T whole_like(T whole, T x) { return EITHER(fabs(x) < POWER_OF_TWO(FRACTION_BITS), copysign(whole, x), x); }
// A double that is a denormal becomes a small normal one.
HELPER T unflushed(T x) { return EITHER(IS_DOUBLE && MAGNITUDE_BITS(x) - 1 < HIDDEN_BIT, FROM_BITS(BITS_OF(x) | HIDDEN_BIT), x); }

BUILTIN T floor(T x) { return whole_like(whole_below(unflushed(x)), x); }
BUILTIN T ceil(T x) { return whole_like(whole_below(-unflushed(x)), x); }
BUILTIN T trunc(T x) { return whole_like(whole_below(fabs(x)), x); }
BUILTIN T rint(T x) { return whole_like(nearest_whole(x), x); }
// With a full half, the sum would carry the number just below that up to 1.
BUILTIN T round(T x) { return whole_like(whole_below(fabs(x) + FROM_BITS(POWER_BITS(-1) - 1)), x); }

// For a finite x that is no denormal.
HELPER bool is_whole_number(T x) { return (IS_DOUBLE && fabs(x) >= 0x1p52f) | (nearest_whole(x) == x); }

BUILTIN T modf(T x, generic T *whole) {
  T w = trunc(x);
  *whole = w;
  return w == 0 ? x : copysign(IS_INFINITE(x) ? 0 : x - w, x);
}

// Rounding must not carry a fraction up to 1.
BUILTIN T fract(T x, generic T *whole) {
  T w = floor(x), part = x - w;
  *whole = w;
  return w == 0 && !IS_NEGATIVE(x) ? x : w == 0 || IS_INFINITE(x) ? copysign((T)0, x) : AT_MOST(part, FROM_BITS(POWER_BITS(0) - 1));
}

#if IS_DOUBLE
BUILTIN T fmin(T x, T y) { return IS_NAN(x) | (!IS_NAN(y) & (ordinal(y) < ordinal(x))) ? y : x; }
BUILTIN T fmax(T x, T y) { return IS_NAN(x) | (!IS_NAN(y) & (ordinal(y) > ordinal(x))) ? y : x; }
#elif __clang_major__ >= 23 // The others may change the sign of a zero: see clang-minimum-of-zero.
BUILTIN T fmin(T x, T y) { return __builtin_elementwise_minimumnum(x, y); }
BUILTIN T fmax(T x, T y) { return __builtin_elementwise_maximumnum(x, y); }
#else
BUILTIN T fmin(T x, T y) { return __builtin_fminf(x, y); }
BUILTIN T fmax(T x, T y) { return __builtin_fmaxf(x, y); }
#endif

HELPER bool is_larger(T x, T y) { return MAGNITUDE_BITS(x) > MAGNITUDE_BITS(y) && !IS_NAN(x); }
BUILTIN T maxmag(T x, T y) { return is_larger(x, y) ? x : is_larger(y, x) ? y : fmax(x, y); }
BUILTIN T minmag(T x, T y) { return is_larger(x, y) ? y : is_larger(y, x) ? x : fmin(x, y); }

// Small doubles are scaled, as their difference may be a denormal.
LARGE_BUILTIN T fdim(T x, T y) {
  const UNSIGNED small = POWER_BITS(2 * DIGITS - BIAS);
  bool is_small = IS_DOUBLE && MAGNITUDE_BITS(x) < small && MAGNITUDE_BITS(y) < small;
  if (is_small)
    x = ldexp(x, 2 * DIGITS), y = ldexp(y, 2 * DIGITS);
  T difference = x <= y ? 0 : x - y;
  return is_small ? ldexp(difference, -2 * DIGITS) : difference;
}

// x less the multiple of y that is nearest, or else next towards 0, by long division. *quotient gets the low bits of the factor's size.
HELPER T rest_of_division(T x, T y, bool to_nearest, private uint *quotient) {
  *quotient = 0;
  if (!IS_FINITE(x) || IS_ZERO(y) || IS_NAN(y))
    return NAN;
  // The unit is half of y's last place, so that an x from half of y has a whole number of them.
  int ex, ey;
  UNSIGNED rest = DIGITS_OF(significand(x, &ex)), divisor = DIGITS_OF(significand(y, &ey)) << 1;
  int left = ex - ey + 1;
  if (left < 0 || IS_INFINITE(y))
    return x;
#pragma nounroll
  while (left > 0) {
    int step = AT_MOST(left, WORD_BITS - DIGITS - 1);
    UNSIGNED digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    *quotient = (*quotient << step) + (uint)digit;
    left -= step;
  }
  bool overshoots = to_nearest && 2 * rest + (*quotient & 1) > divisor;
  *quotient += overshoots;
  return negated_if(overshoots != IS_NEGATIVE(x), ldexp((T)(overshoots ? divisor - rest : rest), ey - DIGITS));
}

LARGE_BUILTIN T fmod(T x, T y) {
  uint quotient;
  return rest_of_division(x, y, false, &quotient);
}

BUILTIN T remquo(T x, T y, generic int *low_bits) {
  uint quotient;
  T rest = rest_of_division(x, y, true, &quotient);
  *low_bits = IS_NEGATIVE(x) != IS_NEGATIVE(y) ? -(quotient & 127) : quotient & 127;
  return rest;
}

LARGE_BUILTIN T remainder(T x, T y) {
  uint quotient;
  return rest_of_division(x, y, true, &quotient);
}
