// Bessel's functions of any order, from those of 0 and 1. ROCm's library has only the latter.

IMPORT double sqrt(double);
SPECIAL(double, j0, j0)(double), VENDORS_double(j1, j1)(double), VENDORS_double(y0, y0)(double), VENDORS_double(y1, y1)(double);

// Miller's recurrence, from an order at which J is negligible down to 0, for x from 1e-100. It gives J0, J1 and Jn,
// and the sums that Neumann's series for Y0 and Y1 have.
typedef struct { double j0, j1, jn, for_y0, for_y1; } Descent;
static Descent descend(int n, double x) {
  Descent d = {.j0 = 1};
  double total = 0, reach = n > x ? n : x;
  for (long k = (long)(reach + 4 * sqrt(reach) + 30); k > 0; k--) {
    double above = d.j1, sign = k & 2 ? -1 : 1;
    d.j1 = d.j0, d.j0 = QUOTIENT(2 * k, x) * d.j1 - above;
    if (k == n)
      d.jn = d.j1;
    if (k % 2 == 0)
      total += 2 * d.j1, d.for_y0 += QUOTIENT(sign * 2 * d.j1, k), d.for_y1 += QUOTIENT(sign * 2 * (d.j0 - above), k);
    if (__builtin_fabs(d.j0) > 0x1p300)
      d = (Descent){d.j0 * 0x1p-400, d.j1 * 0x1p-400, d.jn * 0x1p-400, d.for_y0 * 0x1p-400, d.for_y1 * 0x1p-400}, total *= 0x1p-400;
  }
  total += d.j0;
  return (Descent){QUOTIENT(d.j0, total), QUOTIENT(d.j1, total), QUOTIENT(d.jn, total), QUOTIENT(d.for_y0, total), QUOTIENT(d.for_y1, total)};
}

// The recurrence upwards, which is stable for Y, and for J while n is below x.
HELPER double ascend(int n, double x, double at, double next) {
  for (int k = 1; k <= n && !__builtin_isinf(at); k++) {
    double after = QUOTIENT(2.0 * k, x) * next - at;
    at = next, next = after;
  }
  return at;
}

SPECIAL(double, jn, jn)(int n, double x) {
  double size = __builtin_fabs(x), y = 1;
  if (n < 0 || x != x)
    return NAN;
  if (n < 2 || n < size)
    y = ascend(n, size, VENDORS_double(j0, j0)(size), VENDORS_double(j1, j1)(size));
  else if (size >= 1e-100)
    y = descend(n, size).jn;
  else
    for (int k = 1; k <= n && y != 0; k++)
      y *= QUOTIENT(size, 2 * k);
  return n % 2 ? __builtin_copysign(1, x) * y : y;
}
SPECIAL(double, yn, yn)(int n, double x) { return n < 0 ? NAN : ascend(n, x, VENDORS_double(y0, y0)(x), VENDORS_double(y1, y1)(x)); }
SPECIAL(float, jn, jn)(int n, float x) { return VENDORS_double(jn, jn)(n, x); }
SPECIAL(float, yn, yn)(int n, float x) { return VENDORS_double(yn, yn)(n, x); }
