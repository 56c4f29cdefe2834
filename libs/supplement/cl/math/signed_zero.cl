// The other functions on double that must return -0 for -0, where libclc's return +0.

IMPORT double atan2(double, double), atan2pi(double, double), erfc(double);

HELPER double adjacent_side(double opposite) { return __builtin_sqrt(fused(-opposite, opposite, 1.0)); }

#ifdef ERRATUM_LIBCLC_SIGNED_ZERO
BUILTIN double asin(double x) { return atan2(x, adjacent_side(x)); }
BUILTIN double asinpi(double x) { return atan2pi(x, adjacent_side(x)); }
BUILTIN double atan(double x) { return atan2(x, 1.0); }
BUILTIN double atanpi(double x) { return atan2pi(x, 1.0); }

// Near 0, where 1 - erfc(x) would cancel, it is Taylor's series.
LARGE_BUILTIN double erf(double x) {
  double a = __builtin_fabs(x), sum = 0;
  if (!(a < 0.5))
    return __builtin_copysign(1 - erfc(a), x);
#pragma unroll
  for (int n = 12; n >= 0; n--)
    sum = 1.0 / (2 * n + 1) - x * x * (1.0 / (n + 1)) * sum;
  return x * (M_2_SQRTPI * sum);
}

// 2^n y - 1 is 2^n (y - 2^-n), in which y's correction makes up for what cancels.
LARGE_BUILTIN double expm1(double x) {
  if (x == 0 || x != x)
    return x;
  int n;
  double2 y = scaled_wide_exponential((double2)(x < -50 ? -50 : x > 800 ? 800 : x, 0), &n);
  return times_power_of_two(y.x - times_power_of_two(1, -n) + y.y, n);
}

VECTORIZE_DOUBLE(erf) VECTORIZE_DOUBLE(expm1)
VECTORIZE_DOUBLE(asin) VECTORIZE_DOUBLE(asinpi) VECTORIZE_DOUBLE(atan) VECTORIZE_DOUBLE(atanpi)
#endif
