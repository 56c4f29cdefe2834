// The logarithms, and the inverse hyperbolic functions.

LARGE_BUILTIN float log(float x) { return natural_log(x); }
LARGE_BUILTIN double log(double x) { return natural_log(x); }

LARGE_BUILTIN float log2(float x) {
  float e, f = split(x, 0.75f, &e) - 1;
  return if_ordinary(x, fused(fused(f * log_series(f), f, f), M_LOG2E_F, e));
}

LARGE_BUILTIN double log2(double x) {
  double e, f = split(x, &e) - 1;
  return if_ordinary(x, e + fused(f, M_LOG2E, log_tail(f) * M_LOG2E));
}

// These keep the tail of log10(2), so that a power of ten gives a whole number.
#define LOG10_2 0x1.34413509f79ffp-2
#define LOG10_2_TAIL (-0x1.9dc1da994fd21p-59)

LARGE_BUILTIN float log10(float x) {
  float e, f = split(x, 0.75f, &e) - 1;
  float tail = fused(f, fused(f * log_series(f), M_LOG10E_F, BEYOND_FLOAT(M_LOG10E)), e * BEYOND_FLOAT(LOG10_2));
  return if_ordinary(x, fused(e, (float)LOG10_2, fused(f, M_LOG10E_F, tail)));
}

LARGE_BUILTIN double log10(double x) {
  double e, f = split(x, &e) - 1;
  return if_ordinary(x, fused(e, LOG10_2, fused(f, M_LOG10E, fused(log_tail(f), M_LOG10E, e * LOG10_2_TAIL))));
}

// log(2^doublings (1 + x)). The rounded sum only picks e, and f is x 2^-e + (2^-e - 1).
HELPER float log_of_one_plus(float x, float doublings) {
  float sum = 1 + x;
  uint shift = (as_uint(sum) - as_uint(0.75f)) & 0xff800000;
  // Unlike 2^-e, four times that is never a denormal.
  float f = as_float(as_uint(x) - shift) + fused(as_float(as_uint(4.0f) - shift), 0.25f, -1.0f);
  float y = fused(fused((float)(int)shift, 0x1p-23f, doublings), M_LN2_F, fused(f * log_series(f), f, f));
  return as_uint(sum) - 1 < as_uint(FLT_MAX) ? y : HARDWARE_LOG2(sum);
}

LARGE_BUILTIN float log1p(float x) { return x == 0 ? x : log_of_one_plus(x, 0); }

// From here on, both of the next two are log(2x).
#define HYPERBOLA_IS_STRAIGHT 0x1p26f

LARGE_BUILTIN float asinh(float x) {
  float a = __builtin_fabsf(x), excess = fused(a, plain_quotient(a, 1 + HARDWARE_SQRT(fused(a, a, 1.0f))), a);
  bool is_large = a > HYPERBOLA_IS_STRAIGHT;
  return __builtin_copysignf(log_of_one_plus(is_large ? a : excess, is_large), x);
}

LARGE_BUILTIN float acosh(float x) {
  bool is_large = x > HYPERBOLA_IS_STRAIGHT;
  float y = log_of_one_plus(is_large ? x : x - 1 + refined_root(fused(x, x, -1.0f)), is_large);
  return x < 1 ? NAN : y;
}

LARGE_BUILTIN float atanh(float x) {
  float a = __builtin_fabsf(x), y = log_of_one_plus(fused(a + a, plain_quotient(a, 1 - a), a + a), 0);
  return a > 1 ? NAN : __builtin_copysignf(0.5f * y, x);
}

VECTORIZE_BOTH(log) VECTORIZE_BOTH(log2) VECTORIZE_BOTH(log10)
VECTORIZE_FLOAT(log1p) VECTORIZE_FLOAT(asinh) VECTORIZE_FLOAT(acosh) VECTORIZE_FLOAT(atanh)

UNARY(half_log, log(x)) UNARY(half_log2, log2(x)) UNARY(half_log10, log10(x))
