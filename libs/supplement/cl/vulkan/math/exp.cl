// The exponentials and the hyperbolic functions. Vulkan's Exp2 may err by more than 3 ulp for any argument but 0.

// Beyond this, e^x overflows or vanishes.
#define EXPONENTIAL_RANGE BY_TYPE(110, 760)
// log10(2), and that less its nearest double.
#define LOG10_2 0x1.34413509f79ffp-2
#define LOG10_2_TAIL (-0x1.9dc1da994fd21p-59)

// (e^r - 1 - r) / r^2, for |r| up to log(2) / 2: 2^-30.9 and 2^-61.3.
HELPER T exp_series(T r) {
  return BY_TYPE(POLYNOMIAL(r, 0.5f, 0.16666666f, 0.041666497f, 0.0083335275f, 0.0013932047f, 0.00019777374f),
                 0.5 + r * POLYNOMIAL(r, 0.16666666666666677, 0.041666666666666685, 0.008333333333321808, 0.001388888888889421,
                                      0.00019841269885254324, 2.4801587274653514e-05, 2.755724526331621e-06, 2.755733578316475e-07,
                                      2.5108649141362037e-08, 2.089141557184336e-09));
}

HELPER T small_expm1(T r) { return r + r * r * exp_series(r); }

// e^x / 2^n - 1, for the whole n nearest to x / log(2).
HELPER T reduced_expm1(T x, private int *n) {
  T whole = nearest_whole(x * (T)M_LOG2E);
  *n = whole;
  return small_expm1(x - whole * HEAD(M_LN2) - whole * TAIL(M_LN2, LN2_TAIL));
}

// e^(head + tail) / 2^n, for a tail of at most 1/2. Little but the last sum is rounded, so a result that T can hold is exact.
HELPER T wide_exponential(T head, T tail, private int *n) {
  T whole = nearest_whole((head + tail) * (T)M_LOG2E);
  T a = head - whole * HEAD(M_LN2), b = tail - whole * TAIL(M_LN2, LN2_TAIL), r = a + b;
  PAIR sum = ordered_sum(1, a);
  *n = whole;
  return sum.x + (sum.y + (r * r * exp_series(r) + b));
}

// m 2^n, or what any exponential gives for an x beyond a bound.
HELPER T scaled_or_extreme(T m, int n, T x, float bound) {
  return EITHER(fabs(x) < bound, times_power_of_two(m, n), x < 0 ? 0 : x + INFINITY);
}

LARGE_BUILTIN T exp(T x) {
  int n;
  T m = 1 + reduced_expm1(x, &n);
  return scaled_or_extreme(m, n, x, EXPONENTIAL_RANGE);
}

LARGE_BUILTIN T exp2(T x) {
  T whole = nearest_whole(x);
  return scaled_or_extreme(1 + small_expm1((x - whole) * (T)M_LN2), (int)whole, x, 1.5f * EXPONENTIAL_RANGE);
}

LARGE_BUILTIN T exp10(T x) {
  T whole = nearest_whole(x * (T)(M_LN10 / M_LN2)), r = x - whole * HEAD(LOG10_2) - whole * TAIL(LOG10_2, LOG10_2_TAIL);
  return scaled_or_extreme(1 + small_expm1(r * (T)M_LN10), (int)whole, x, 0.5f * EXPONENTIAL_RANGE);
}

// It is computed at half its size, since 2^n may overflow.
LARGE_BUILTIN T expm1(T x) {
  int n;
  T bounded = AT_MOST(x, BY_TYPE(89, 710)), p = reduced_expm1(AT_LEAST(bounded, -40), &n), scale = POWER_OF_TWO(n - 1);
  return EITHER(IS_TINY(x) | IS_NAN(x), x, 2 * (p * scale + (scale - 0.5f)));
}

// (e^a + sign e^-a) / 2, by way of e^a / 8, which is finite wherever that is.
HELPER T mean_of_exponentials(T a, T sign) {
  int n;
  T eighth = 1 + reduced_expm1(AT_MOST(a, BY_TYPE(89.5f, 711)), &n);
  eighth *= POWER_OF_TWO(n - 3);
  return EITHER(IS_NAN(a), a, 4 * eighth + 0.0625f * sign * inverse(AT_MOST(eighth, 0x1p100f)));
}

LARGE_BUILTIN T cosh(T x) { return EITHER(IS_TINY(x), 1, mean_of_exponentials(fabs(x), 1)); }

LARGE_BUILTIN T sinh(T x) {
  T a = fabs(x), z = x * x;
  // (sinh(x) - x) / x^3, up to 1: 2^-25.3 and 2^-61.8.
  T series = BY_TYPE(POLYNOMIAL(z, 0.16666716f, 0.008330271f, 0.0002037334f),
                     POLYNOMIAL(z, 0.16666666666666669, 0.008333333333332912, 0.00019841269841593427, 2.755731910674525e-06,
                                2.505213100153842e-08, 1.6056658874372588e-10, 7.776611144527129e-13));
  return odd(x, EITHER(a < 1, a + a * z * series, mean_of_exponentials(a, -1)));
}

// With t = e^2a - 1, it is t / (t + 2), and 1 - 2 / (t + 2).
LARGE_BUILTIN T tanh(T x) {
  int n;
  T a = fabs(x), p = reduced_expm1(2 * AT_MOST(a, 20), &n), scale = POWER_OF_TWO(n), t = p * scale + (scale - 1);
  T q = quotient_of(AT_MOST(t, 2), t + 2);
  return odd(x, EITHER(IS_NAN(x), x, t > 2 ? 1 - q : q));
}
