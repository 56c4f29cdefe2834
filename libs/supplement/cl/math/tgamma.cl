// The gamma function. libclc's is exp(lgamma(x)): far outside the 16 ulp allowed,
// and infinite for large negative x, where it should vanish.

IMPORT double exp(double), log(double);

#define STIRLING_FROM 10
#define SQRT_TWO_PI 0x1.40d931ff62706p+1
// Beyond this, gamma(x) overflows and gamma(-x) underflows.
#define GAMMA_RANGE 200

// The sum of B(2k) / (2k (2k - 1) x^(2k - 1)), over the Bernoulli numbers B.
HELPER double stirling_series(double x) {
  double z = 1 / (x * x);
  double high = 1.0 / 1188 + z * (-691.0 / 360360 + z * (1.0 / 156 + z * (-3617.0 / 122400)));
  return (1.0 / 12 + z * (-1.0 / 360 + z * (1.0 / 1260 + z * (-1.0 / 1680 + z * high)))) / x;
}

HELPER float stirling_series(float x) {
  float inverse = 1 / x;
  return inverse * (1.0f / 12 - inverse * inverse * (1.0f / 360));
}

// gamma(x) for positive x, as two factors that stay finite where their product does not.
HELPER double2 gamma_factors(double x) {
  int steps = 0;
  double rising = 1;
  for (; x + steps < STIRLING_FROM; steps++)
    rising *= x + steps;
  // What rounding takes from x + steps is put back by the slope of log(gamma).
  double y = x + steps, lost = x - (y - steps);
  double correction = exp(stirling_series(y) + lost * log(y - 0.5));
  double root = pow(y, y / 2 - 0.25);
  return (double2)(root, root * exp(-y) * SQRT_TWO_PI * correction / rising);
}

#ifdef ERRATUM_LIBCLC_TGAMMA
LARGE_BUILTIN double tgamma(double x) {
  double magnitude = __builtin_fabs(x);
  if (!(magnitude >= DBL_EPSILON / 4))
    return 1 / x;
  double2 factors = gamma_factors(magnitude < GAMMA_RANGE ? magnitude : GAMMA_RANGE);
  if (x > 0)
    return factors.x * factors.y;
  double sine = sinpi(x);
  return sine == 0 ? NAN : M_PI / (magnitude * sine) / factors.x / factors.y;
}
VECTORIZE1(double, tgamma, double)

// nvptx/pow.cl has its own for floats.
#ifndef __NVPTX__
BUILTIN float tgamma(float x) { return tgamma((double)x); }
VECTORIZE1(float, tgamma, float)
#endif
#endif
