// Bessel's functions of the orders 0 and 1. Near a zero, only their absolute error is small.

IMPORT double sin(double), cos(double);

// From here, the terms of Hankel's expansions fall below a double's precision before they grow again.
#define HANKEL_FROM 20
#define EULER_GAMMA 0.5772156649015329

// The sums of the terms whose index is 0, 1, 2 and 3 modulo 4.
static double4 hankel_sums(int n, double x) {
  double4 sums = {1, 0, 0, 0};
  double term = 1;
  for (int k = 1; k <= 2 * HANKEL_FROM; k++) {
    term *= (4 * n - (2 * k - 1) * (2 * k - 1)) / (8 * k * x);
    sums = sums.yzwx, sums.x += term;
  }
  return sums;
}

// J and Y of an x that is not negative.
static double2 cylinder(int n, double x) {
  if (!(x < HANKEL_FROM)) {
    double4 sums = hankel_sums(n, x);
    double p = sums.x - sums.z, q = sums.y - sums.w, sine = sin(x), cosine = cos(x);
    // The cosine and sine of the phase, times the root of 2.
    double c = n ? sine - cosine : sine + cosine, s = n ? -sine - cosine : sine - cosine;
    return x == INFINITY ? 0 : (double2)(p * c - q * s, p * s + q * c) * (M_2_SQRTPI / 2 / sqrt(x));
  }
  Descent d = x < 1e-100 ? (Descent){1, x / 2} : descend(0, x);
  double l = log(x) + (EULER_GAMMA - M_LN2);
  if (n == 0)
    return (double2)(d.j0, M_2_PI * (l * d.j0 - 2 * d.for_y0));
  return (double2)(d.j1, x == 0 ? -INFINITY : M_2_PI * (l * d.j1 + d.for_y1) - M_2_PI * d.j0 / x);
}

static double modified(int n, double x) {
  if (!(x < HANKEL_FROM)) {
    double4 sums = hankel_sums(n, x);
    double root = exp(x / 2);
    return x == INFINITY ? x : (sums.z - sums.y - sums.w + sums.x) * (M_2_SQRTPI / 2 * M_SQRT1_2) / sqrt(x) * root * root;
  }
  double sum = 1;
  for (int k = 2 * HANKEL_FROM; k > 0; k--)
    sum = 1 + sum * x * (x / (4 * k * (k + n)));
  return n ? sum * x / 2 : sum;
}

#define BESSEL(nvidia, amd, result)                           \
  SPECIAL(double, nvidia, amd)(double x) { return result; }   \
  SPECIAL(float, nvidia, amd)(float x) { return VENDORS_double(nvidia, amd)(x); }
BESSEL(j0, j0, cylinder(0, __builtin_fabs(x)).x)
BESSEL(j1, j1, cylinder(1, __builtin_fabs(x)).x * __builtin_copysign(1, x))
BESSEL(y0, y0, x < 0 ? NAN : cylinder(0, x).y)
BESSEL(y1, y1, x < 0 ? NAN : cylinder(1, x).y)
BESSEL(cyl_bessel_i0, i0, modified(0, __builtin_fabs(x)))
BESSEL(cyl_bessel_i1, i1, __builtin_copysign(modified(1, __builtin_fabs(x)), x))
