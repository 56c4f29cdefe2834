// fmod, remainder and remquo, by long division.

// |x| less the most whole multiples of |y| that it holds, of which *quotient gets the low bits.
// A denormal has the exponent of the least normal number, and no hidden bit.
#define TRUNCATED_REMAINDER(T, BITS, LIMITS)                                                     \
  HELPER T truncated_remainder(T x, T y, private uint *quotient) {                               \
    const int fraction = LIMITS##_MANT_DIG - 1, spare = 8 * sizeof(T) - LIMITS##_MANT_DIG;       \
    BITS a = as_##BITS(x) << 1 >> 1, b = as_##BITS(y) << 1 >> 1, infinity = as_##BITS((T)INFINITY); \
    *quotient = 0;                                                                               \
    if (a >= infinity || b > infinity || b == 0)                                                 \
      return NAN;                                                                                \
    if (a < b)                                                                                   \
      return as_##T(a);                                                                          \
    BITS a_exponent = a >> fraction ?: 1, b_exponent = b >> fraction ?: 1;                       \
    BITS rest = a - ((a_exponent - 1) << fraction), divisor = b - ((b_exponent - 1) << fraction); \
    int left = a_exponent - b_exponent;                                                          \
    _Pragma("nounroll") do {                                                                     \
      int step = left < spare ? left : spare;                                                    \
      BITS digit = (rest << step) / divisor;                                                     \
      rest = (rest << step) - digit * divisor;                                                   \
      *quotient = (*quotient << step) + digit;                                                   \
      left -= step;                                                                              \
    } while (left > 0);                                                                          \
    return rest * LIMITS##_EPSILON * as_##T(b_exponent << fraction);                             \
  }

#ifdef ERRATUM_LIBCLC_FUSED_REMAINDER
TRUNCATED_REMAINDER(double, ulong, DBL)

LARGE_BUILTIN double fmod(double x, double y) {
  uint quotient;
  return __builtin_copysign(truncated_remainder(x, y, &quotient), x);
}
VECTORIZE2(double, fmod, double, double)
#endif

#ifdef ERRATUM_LIBCLC_REMAINDER
TRUNCATED_REMAINDER(float, uint, FLT)

LARGE_BUILTIN float fmod(float x, float y) {
  uint quotient;
  return __builtin_copysignf(truncated_remainder(x, y, &quotient), x);
}

LARGE_BUILTIN float remquo(float x, float y, private int *low_bits) {
  uint quotient;
  float rest = truncated_remainder(x, y, &quotient), beyond = __builtin_fabsf(y) - rest;
  if (beyond < rest || (beyond == rest && quotient & 1))
    rest = -beyond, quotient++;
  *low_bits = (as_int(x) ^ as_int(y)) < 0 ? -(quotient & 127) : quotient & 127;
  return as_int(x) < 0 ? -rest : rest;
}

BUILTIN float remainder(float x, float y) {
  int low_bits;
  return remquo(x, y, &low_bits);
}

VECTORIZE2(float, fmod, float, float) VECTORIZE2(float, remainder, float, float)
VECTORIZE_SECOND(float, remquo, EACH_OF_TWO, int)
#endif
