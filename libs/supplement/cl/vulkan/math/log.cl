// The logarithms, and the inverse hyperbolic functions. Near 1, Vulkan bounds only the absolute error of Log2.

// log10(e) less its nearest double.
#define LOG10E_TAIL 0x1.95355baaafad3p-57

// Returns the f for which |x| is 2^*e (1 + f), with 1 + f from the root of 1/2 to that of 2.
HELPER T centred_fraction(T x, private int *e) {
  T m = significand(x, e);
  bool is_high = m > (T)M_SQRT2;
  *e += is_high;
  return (is_high ? 0.5f * m : m) - 1;
}

// With s = f / (2 + f), log(1 + f) is 2 atanh(s).
// (2 atanh(s) - 2s - 2s^3 / 3) / s^5, for z = s^2 up to 0.02944: 2^-36.8 and 2^-66.3.
HELPER T atanh_series(T z) {
  return BY_TYPE(POLYNOMIAL(z, 0.40000153f, 0.2854709f, 0.23419628f),
                 POLYNOMIAL(z, 0.40000000000002256, 0.2857142857009962, 0.22222222519912574, 0.1818178436810793,
                            0.15386757284393784, 0.132568188438555, 0.1319631857317447));
}

// log(1 + f) - f.
HELPER T log_tail(T f) {
#if IS_DOUBLE
  // 2s is f - s f, so s need not be correctly rounded.
  T s = f * inverse(2 + f), z = s * s;
  return s * (z * (2.0 / 3 + z * atanh_series(z)) - f);
#else
  // That over f^2: 2^-25.5.
  return f * f * POLYNOMIAL(f, -0.49999988f, 0.33333325f, -0.2500161f, 0.20001714f, -0.16604966f, 0.14171994f, -0.13276206f, 0.13063774f, -0.07787889f);
#endif
}

HELPER T log_of_parts(T e, T f) { return (e * HEAD(M_LN2) + f) + (e * TAIL(M_LN2, LN2_TAIL) + log_tail(f)); }

// Returns y if x is positive and finite, and else the logarithm of x, in any base.
HELPER T if_positive(T x, T y) { return IS_POSITIVE(x) ? y : IS_ZERO(x) ? -INFINITY : IS_NEGATIVE(x) ? NAN : x; }

LARGE_BUILTIN T log(T x) {
  int e;
  T f = centred_fraction(x, &e);
  return if_positive(x, log_of_parts(e, f));
}

LARGE_BUILTIN T log2(T x) {
  int e;
  T f = centred_fraction(x, &e);
  return if_positive(x, e + (f * (T)M_LOG2E + log_tail(f) * (T)M_LOG2E));
}

// The largest terms are exact, so that a power of ten gives a whole number.
LARGE_BUILTIN T log10(T x) {
  int e;
  T f = centred_fraction(x, &e), head = upper_half(f);
  PAIR sum = ordered_sum(e * HEAD(LOG10_2), head * HEAD(M_LOG10E));
  T tail = (f - head + log_tail(f)) * (T)M_LOG10E + (head * TAIL(M_LOG10E, LOG10E_TAIL) + e * TAIL(LOG10_2, LOG10_2_TAIL));
  return if_positive(x, sum.x + (sum.y + tail));
}

// log(2^doublings (1 + x)). Unless x is huge, the rounded sum only picks e, and f is x 2^-e + (2^-e - 1).
HELPER T log_of_one_plus(T x, int doublings) {
  int e;
  T sum = 1 + x, f = centred_fraction(sum, &e), scale = POWER_OF_TWO(-e);
  return if_positive(sum, log_of_parts(e + doublings, EITHER(e < DIGITS, x * scale + (scale - 1), f)));
}

LARGE_BUILTIN T log1p(T x) { return EITHER(IS_TINY(x), x, log_of_one_plus(x, 0)); }

// From here on, both of the next two are log(2x).
#define HYPERBOLA_IS_STRAIGHT 0x1p28f

LARGE_BUILTIN T asinh(T x) {
  T a = fabs(x), square = a * a, excess = a + quotient_of(square, 1 + root_of(square + 1));
  bool is_near = a < HYPERBOLA_IS_STRAIGHT;
  return odd(x, log_of_one_plus(is_near ? excess : a - 1, !is_near));
}

LARGE_BUILTIN T acosh(T x) {
  T t = x - 1, excess = t + root_of(t * t + (t + t));
  bool is_near = x < HYPERBOLA_IS_STRAIGHT;
  return EITHER(x < 1, NAN, log_of_one_plus(is_near ? excess : t, !is_near));
}

LARGE_BUILTIN T atanh(T x) {
  T a = fabs(x), y = 0.5f * log_of_one_plus(2 * (a + a * quotient_of(a, 1 - a)), 0);
  return odd(x, a < 1 ? y : a == 1 ? INFINITY : NAN);
}
