// pow, powr and rootn.
//
// The logarithm and the exponential are carried as a sum of two doubles, the second a correction
// of the first. So a result that a double can hold, such as pow(10, 2), is exact.

// Each of these is exact. The first term of a sum must have the larger exponent, or be 0.
HELPER double2 exact_sum(double a, double b) {
  double sum = a + b;
  return (double2)(sum, b - (sum - a));
}

HELPER double2 exact_product(double a, double b) {
  double product = a * b;
  return (double2)(product, fused(a, b, -product));
}

HELPER double2 wide_product(double2 a, double2 b) {
  double2 p = exact_product(a.x, b.x);
  return (double2)(p.x, p.y + (a.x * b.y + a.y * b.x));
}

HELPER double2 wide_sum(double2 a, double2 b) {
  double2 s = exact_sum(a.x, b.x);
  return exact_sum(s.x, s.y + (a.y + b.y));
}

#define WIDE_LN2 ((double2)(M_LN2, LN2_TAIL))
#define WIDE_TWO_THIRDS ((double2)(2.0 / 3, 0x1.5555555555555p-55))

// For a positive, finite x = 2^e m: e log(2) + 2s + 2s^3/3 + 2s^5/5 + ..., where s = (m - 1) / (m + 1).
HELPER double2 wide_log(double x) {
  bool is_denormal = x < DBL_MIN;
  long bits = as_long(is_denormal ? x * 0x1p52 : x), e = (bits - as_long(M_SQRT1_2)) >> 52;
  double f = as_double(bits - e * (1L << 52)) - 1;
  double2 divisor = exact_sum(2, f), s;
  double inverse = plain_inverse(divisor.x);
  s.x = f * inverse;
  s.y = fused(-s.x, divisor.y, fused(-s.x, divisor.x, f)) * inverse;
  double2 square = wide_product(s, s);
  double z = square.x, high = 2.0 / 17 + z * (2.0 / 19 + z * (2.0 / 21 + z * (2.0 / 23 + z * (2.0 / 25))));
  double tail = z * (2.0 / 5 + z * (2.0 / 7 + z * (2.0 / 9 + z * (2.0 / 11 + z * (2.0 / 13 + z * (2.0 / 15 + z * high))))));
  double2 cubic = wide_product(wide_product(square, s), wide_sum(WIDE_TWO_THIRDS, (double2)(tail, 0)));
  return wide_sum(wide_product((double2)((int)e - (is_denormal ? 52 : 0), 0), WIDE_LN2), wide_sum(2 * s, cubic));
}

// e^x / 2^n, for |x| up to 800.
HELPER double2 scaled_wide_exponential(double2 x, private int *n) {
  double whole = __builtin_rint(x.x * M_LOG2E);
  double r = fused(whole, -M_LN2, x.x), lost = fused(whole, -LN2_TAIL, x.y);
  double high = 1.0 / 3628800 + r * (1.0 / 39916800 + r * (1.0 / 479001600 + r * (1.0 / 6227020800 + r * (1.0 / 87178291200))));
  double middle = 1.0 / 720 + r * (1.0 / 5040 + r * (1.0 / 40320 + r * (1.0 / 362880 + r * high)));
  double2 square = exact_product(r, r);
  double cubic = square.x * r * (1.0 / 6 + r * (1.0 / 24 + r * (1.0 / 120 + r * middle)));
  double2 y = wide_sum(exact_sum(1, r), (double2)(square.x / 2, square.y / 2 + cubic));
  *n = whole;
  return (double2)(y.x, fused(y.x, lost, y.y));
}

HELPER double times_power_of_two(double x, long n) {
  return x * as_double(((n >> 1) + 1023) << 52) * as_double((n - (n >> 1) + 1023) << 52);
}

HELPER double exponential_of_wide(double2 x) {
  if (!(__builtin_fabs(x.x) < 800))
    return x.x < 0 ? 0 : INFINITY;
  int n;
  double2 y = scaled_wide_exponential(x, &n);
  return times_power_of_two(y.x + y.y, n);
}

#ifdef ERRATUM_LIBCLC_POW
HELPER bool is_whole(double y) { return __builtin_rint(y) == y; }

// The exponent is a pair, for the sake of rootn.
static double power(double x, double2 y, bool is_odd) {
  if (x == 1 || y.x == 0)
    return 1;
  if (x != x || y.x != y.x)
    return x + y.x;
  double a = x < 0 ? -x : x, magnitude;
  if (a == 0 || a == INFINITY)
    magnitude = (a == 0) == (y.x < 0) ? INFINITY : 0;
  else if (x < 0 && !is_whole(y.x))
    magnitude = NAN;
  else
    magnitude = a == 1 ? 1 : exponential_of_wide(wide_product(wide_log(a), y));
  return is_odd && __builtin_signbit(x) ? -magnitude : magnitude;
}

BUILTIN double pow(double x, double y) { return power(x, (double2)(y, 0), is_whole(y) && !is_whole(y / 2)); }

// It must not call pow: AMD's optimiser would turn that into a call to powr.
BUILTIN double powr(double x, double y) {
  bool is_indeterminate = y == 0 ? x == 0 || x == INFINITY : x == 1 && !__builtin_isfinite(y);
  return !(x >= 0) || is_indeterminate ? NAN : power(x, (double2)(y, 0), false);
}
VECTORIZE2(double, pow, double, double) VECTORIZE2(double, powr, double, double)

BUILTIN double rootn(double x, int n) {
  if (n == 0 || (x < 0 && !(n & 1)))
    return NAN;
  double y = 1.0 / n;
  double magnitude = power(__builtin_fabs(x), (double2)(y, fused(-y, n, 1) * y), false);
  return n & 1 ? __builtin_copysign(magnitude, x) : magnitude;
}
VECTORIZE2(double, rootn, double, int)
#endif
