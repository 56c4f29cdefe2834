// Float fmod, remainder and remquo, by long division. libclc's take a denormal for another number.

#ifdef ERRATUM_LIBCLC_REMAINDER
// |x| less the most whole multiples of |y| that it holds, of which *quotient gets the low bits.
HELPER float truncated_remainder(float x, float y, private uint *quotient) {
  uint a = as_uint(__builtin_fabsf(x)), b = as_uint(__builtin_fabsf(y));
  *quotient = 0;
  if (a >= as_uint(INFINITY) || b > as_uint(INFINITY) || b == 0)
    return NAN;
  if (a < b)
    return as_float(a);
  // A denormal has the exponent of the least normal number, and no hidden bit.
  int a_exponent = a >> 23 ?: 1, b_exponent = b >> 23 ?: 1, left = a_exponent - b_exponent;
  uint rest = a - ((a_exponent - 1) << 23), divisor = b - ((b_exponent - 1) << 23);
#pragma nounroll
  do {
    int step = left < 8 ? left : 8;
    uint digit = (rest << step) / divisor;
    rest = (rest << step) - digit * divisor;
    *quotient = (*quotient << step) + digit;
    left -= step;
  } while (left > 0);
  return rest * 0x1p-23f * as_float(b_exponent << 23);
}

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
