// Bessel's functions of the orders 0 and 1. Near a zero, only their absolute error is small.

IMPORT double sin(double), cos(double);

#define EULER_GAMMA 0.5772156649015329

// J and Y of an x that is not negative.
static double2 cylinder(int n, double x) {
  if (!(x < HANKEL_FROM)) {
    double4 sums = hankel_sums(n, x);
    double p = sums.x - sums.z, q = sums.y - sums.w, sine = sin(x), cosine = cos(x);
    // The cosine and sine of the phase, times the root of 2.
    double c = n ? sine - cosine : sine + cosine, s = n ? -sine - cosine : sine - cosine;
    return x == INFINITY ? 0 : (double2)(p * c - q * s, p * s + q * c) * QUOTIENT(M_2_SQRTPI / 2, sqrt(x));
  }
  Descent d = x < 1e-100 ? (Descent){1, QUOTIENT(x, 2)} : descend(0, x);
  double l = log(x) + (EULER_GAMMA - M_LN2);
  if (n == 0)
    return (double2)(d.j0, M_2_PI * (l * d.j0 - 2 * d.for_y0));
  return (double2)(d.j1, x == 0 ? -INFINITY : M_2_PI * (l * d.j1 + d.for_y1) - QUOTIENT(M_2_PI * d.j0, x));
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
