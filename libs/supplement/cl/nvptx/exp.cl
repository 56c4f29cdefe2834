// The exponentials, the hyperbolic functions and erf.

// 2^(n + offset), from the sum of a whole n and its type's ROUNDER.
HELPER float power_of_two(float rounded, int offset) { return as_float((as_uint(rounded) + (127 + offset)) << 23); }
HELPER double power_of_two(int n) { return as_double((int2)(0, (n + 1023) << 20)); }

// 2^(x (high + low)). The hardware gets what is left after a whole number n, as that has more bits to spare.
// At the ends of the range n stops, and the rest overflows or vanishes. `low` is positive, for the sake of infinities.
HELPER float exponential(float x, float high, float low) {
  float rounded = __builtin_fminf(__builtin_fmaxf(fused(x, high, ROUNDER_F), ROUNDER_F - 125), ROUNDER_F + 128);
  float y = HARDWARE_EXP2(fused(x, low, fused(x, high, ROUNDER_F - rounded)));
  return (y + y) * power_of_two(rounded, -1);
}

// e^r - 1, for |r| up to log(2) / 2. The series are (e^r - 1 - r) / r^2: 2^-26.1 and 2^-55.6.
HELPER float small_expm1(float r) {
  return fused(r * POLYNOMIAL_F(r, 0.49999997f, 0.16666546f, 0.041667435f, 0.008366261f, 0.001387066f), r, r);
}

HELPER double small_expm1(double r) {
  double series = POLYNOMIAL(r, 0.5000000000000006, 0.16666666666666646, 0.041666666666576126, 0.008333333333361854,
                             0.0013888888931452583, 0.00019841269766889406, 2.4801505527194106e-05,
                             2.7557372194097375e-06, 2.762592325936885e-07, 2.5063257977002685e-08);
  return fused(r * series, r, r);
}

// e^x / 2^n - 1, for the whole n nearest to x / log(2). *rounded gets the sum of n and the ROUNDER.
HELPER float reduced_expm1(float x, private float *rounded) {
  *rounded = fused(x, M_LOG2E_F, ROUNDER_F);
  float n = *rounded - ROUNDER_F;
  return small_expm1(fused(n, -BEYOND_FLOAT(M_LN2), fused(n, -M_LN2_F, x)));
}

HELPER double reduced_expm1(double x, private double *rounded) {
  *rounded = fused(x, M_LOG2E, ROUNDER);
  double n = *rounded - ROUNDER;
  return small_expm1(fused(n, -LN2_TAIL, fused(n, -M_LN2, x)));
}

// 2^n (1 + p), or what any exponential gives for an x beyond a bound. Two factors reach the denormals with one rounding.
HELPER double scaled_or_extreme(double p, int n, double x, double bound) {
  double first = power_of_two(n >> 1), y = fused(p, first, first) * power_of_two(n - (n >> 1));
  return __builtin_fabs(x) > bound ? x < 0 ? 0.0 : INFINITY : y;
}

#ifdef ERRATUM_LIBCLC_EXP
BUILTIN float exp(float x) { return exponential(x, M_LOG2E_F, BEYOND_FLOAT(M_LOG2E)); }
BUILTIN float exp2(float x) { return APPROXIMATE(ex2)(x); }
VECTORIZE_FLOAT(exp) VECTORIZE_FLOAT(exp2)
#endif

BUILTIN float exp10(float x) { return exponential(x, M_LN10 / M_LN2, BEYOND_FLOAT(M_LN10 / M_LN2)); }

LARGE_BUILTIN double exp(double x) {
  double rounded, p = reduced_expm1(x, &rounded);
  return scaled_or_extreme(p, as_short4(rounded).x, x, 800);
}

LARGE_BUILTIN double exp2(double x) {
  double rounded = x + ROUNDER;
  return scaled_or_extreme(small_expm1((x - __builtin_rint(x)) * M_LN2), as_short4(rounded).x, x, 1100);
}

// It is computed at half its size, since n may be 128.
LARGE_BUILTIN float expm1(float x) {
  float rounded, p = reduced_expm1(__builtin_fminf(__builtin_fmaxf(x, -20), 89), &rounded), scale = power_of_two(rounded, -1);
  return __builtin_fabsf(x) > 0x1p-25f ? 2 * fused(p, scale, scale - 0.5f) : x;
}

// (e^a + sign e^-a) / 2, by way of e^a / 4, which is finite wherever that is.
// The hardware's exponential would be too far off where the difference cancels.
HELPER float mean_of_exponentials(float a, float sign) {
  float rounded, p = reduced_expm1(AT_MOST(a, 89.5f), &rounded), scale = power_of_two(rounded, -2);
  float quarter = fused(p, scale, scale);
  return fused(quarter, 2.0f, plain_quotient(sign / 8, quarter));
}

LARGE_BUILTIN float cosh(float x) { return mean_of_exponentials(__builtin_fabsf(x), 1); }

LARGE_BUILTIN float sinh(float x) {
  float a = __builtin_fabsf(x), z = x * x;
  // (sinh(x) - x) / x^3, up to 1: 2^-25.3.
  float small = fused(z * POLYNOMIAL_F(z, 0.16666716f, 0.008330271f, 0.0002037334f), x, x);
  float large = __builtin_copysignf(mean_of_exponentials(a, -1), x);
  return a < 1 ? small : large;
}

LARGE_BUILTIN float tanh(float x) {
  float a = __builtin_fabsf(x), z = x * x;
  // (tanh(x) - x) / x^3, up to 0.6: 2^-28.4.
  float small = odd_series(x, z, POLYNOMIAL_F(z, -0.333333f, 0.13331936f, -0.053784717f, 0.020798625f, -0.0058979667f));
  float large = fused(HARDWARE_INVERSE(HARDWARE_EXP2(a * (2 * M_LOG2E_F)) + 1), -2.0f, 1.0f);
  return a < 0.6f ? small : __builtin_copysignf(large, x);
}

LARGE_BUILTIN double tanh(double x) {
  double a = __builtin_fabs(x), rounded, p = reduced_expm1(2 * AT_MOST(a, 20), &rounded);
  double scale = power_of_two(as_short4(rounded).x), above = fused(p, scale, scale - 1), sum = above + 2;
  double inverse = plain_inverse(sum), y = above * inverse;
  return __builtin_copysign(fused(fused(-y, sum, above), inverse, y), x);
}

LARGE_BUILTIN float erf(float x) {
  float a = __builtin_fabsf(x), z = x * x;
  // erf(x) / x - 1, up to 1: 2^-24.5.
  float small = POLYNOMIAL_F(z, 0.12837912f, -0.3761232f, 0.112801135f, -0.026709214f, 0.0049149017f, -0.0005619835f);
  // log2(erfc(a)), from 1 to 4: 2^-25.9. Beyond that it keeps falling.
  float large = POLYNOMIAL_F(a, -0.003779401f, -1.612384f, -0.9438728f, -0.12810811f, 0.021396847f, -0.001669383f);
  large = __builtin_copysignf(1 - HARDWARE_EXP2(large), x);
  return a < 1 ? fused(small, x, x) : large;
}

VECTORIZE_DOUBLE(exp) VECTORIZE_DOUBLE(exp2) VECTORIZE_BOTH(tanh)
VECTORIZE_FLOAT(exp10) VECTORIZE_FLOAT(expm1) VECTORIZE_FLOAT(sinh) VECTORIZE_FLOAT(cosh) VECTORIZE_FLOAT(erf)
