// The hyperbolic functions, and the others that libclc 23 computes in pairs of floats.

#ifdef ERRATUM_LIBCLC_WIDE_PAIR
#define OF_PAIRS(f) LANE_BY_LANE1(float, f) LANE_BY_LANE1(double, f)
OF_PAIRS(sinh) OF_PAIRS(cosh) OF_PAIRS(tanh) OF_PAIRS(asinh) OF_PAIRS(acosh) OF_PAIRS(atanh)
OF_PAIRS(log1p) OF_PAIRS(acos) OF_PAIRS(acospi)
#endif

#ifdef ERRATUM_LIBCLC_HYPERBOLIC_NAN
IMPORT double expm1(double);

// e^a / 2, which is finite for a little longer than e^a.
HELPER double half_exponential(double a) {
  int n;
  double2 y = scaled_wide_exponential((double2)(a > 800 ? 800 : a, 0), &n);
  return times_power_of_two(y.x + y.y, n - 1);
}

LARGE_BUILTIN double cosh(double x) {
  if (x != x)
    return x;
  double h = half_exponential(__builtin_fabs(x));
  return h + 0.25 / h;
}

// Near 0 the difference of the exponentials would cancel.
LARGE_BUILTIN double sinh(double x) {
  if (x != x)
    return x;
  double a = __builtin_fabs(x);
  if (a < 1) {
    double t = expm1(a);
    return __builtin_copysign(0.5 * (t + t / (t + 1)), x);
  }
  double h = half_exponential(a);
  return __builtin_copysign(h - 0.25 / h, x);
}
#endif

#ifdef ERRATUM_LIBCLC_ACOSPI
BUILTIN double acospi(double x) { return atan2pi(adjacent_side(x), x); }
VECTORIZE1(double, acospi, double)
#endif
