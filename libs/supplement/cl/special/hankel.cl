// Hankel's expansions, and with them the modified Bessel functions of the orders 0 and 1.

IMPORT double exp(double), sqrt(double);

// From here, the terms of Hankel's expansions fall below a double's precision before they grow again.
#define HANKEL_FROM 20

// The sums of the terms whose index is 0, 1, 2 and 3 modulo 4.
static double4 hankel_sums(int n, double x) {
  double4 sums = {1, 0, 0, 0};
  double term = 1;
  for (int k = 1; k <= 2 * HANKEL_FROM; k++) {
    term *= QUOTIENT(4 * n - (2 * k - 1) * (2 * k - 1), 8 * k * x);
    sums = sums.yzwx, sums.x += term;
  }
  return sums;
}

static __attribute__((unused)) double modified(int n, double x) {
  if (!(x < HANKEL_FROM)) {
    double4 sums = hankel_sums(n, x);
    double root = exp(QUOTIENT(x, 2));
    return x == INFINITY ? x : QUOTIENT((sums.z - sums.y - sums.w + sums.x) * (M_2_SQRTPI / 2 * M_SQRT1_2), sqrt(x)) * root * root;
  }
  double sum = 1;
  for (int k = 2 * HANKEL_FROM; k > 0; k--)
    sum = 1 + sum * x * QUOTIENT(x, 4 * k * (k + n));
  return n ? QUOTIENT(sum * x, 2) : sum;
}

#ifdef ERRATUM_ROCM_BESSEL
SPECIAL(double, cyl_bessel_i1, i1)(double x) { return __builtin_copysign(modified(1, __builtin_fabs(x)), x); }
#endif
