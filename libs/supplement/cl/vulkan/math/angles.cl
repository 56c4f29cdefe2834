// The circular functions and their inverses.

// pi less its nearest double.
#define PI_TAIL 0x1.1a62633145c07p-53

HELPER UNSIGNED word_across(UNSIGNED high, UNSIGNED low, int offset) { return high << offset | low >> 1 >> (WORD_BITS - 1 - offset); }

// Multiplies in fixed point, with two bits before the point. Earlier bits of 2/pi would add only whole turns.
static LARGE_BUILTIN PAIR reduce_huge(T a) {
  // The bits of 2/pi, with the point after the first word.
  static constant UNSIGNED two_over_pi[] = {
#if IS_DOUBLE
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
      0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
      0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
      0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
#else
      0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab,
#endif
  };
  uint position = (uint)(MAGNITUDE_BITS(a) >> FRACTION_BITS) - BIAS - FRACTION_BITS + WORD_BITS - 2, at = position / WORD_BITS, offset = position % WORD_BITS;
  UNSIGNED digits = DIGITS_OF(a), first = word_across(two_over_pi[at], two_over_pi[at + 1], offset);
  UNSIGNED second = word_across(two_over_pi[at + 1], two_over_pi[at + 2], offset), third = word_across(two_over_pi[at + 2], two_over_pi[at + 3], offset);
  UNSIGNED middle = digits * second, low = middle + mul_hi(digits, third);
  // The last term lets the low word count as signed.
  UNSIGNED high = digits * first + mul_hi(digits, second) + (low < middle) + (low >> (WORD_BITS - 1));
  UNSIGNED quadrant = (high + (SIGN_BIT >> 2)) >> (WORD_BITS - 2);
  SIGNED rest = high - (quadrant << (WORD_BITS - 2));
  T whole = rest, fraction = (T)(rest - (SIGNED)whole) + (T)(SIGNED)low * POWER_OF_TWO(-WORD_BITS);
  T head = upper_half(whole + fraction), tail = whole - head + fraction;
  T r = head * HEAD(M_PI_4) + (head * TAIL(M_PI_4, PI_TAIL / 4) + tail * (T)M_PI_4);
  return (PAIR)(IS_FINITE(a) ? r * POWER_OF_TWO(3 - WORD_BITS) : NAN, (T)(uint)quadrant);
}

// |x| - n pi/2, at most 0.787 in size. Of the four parts of pi/2, three have exact products, and two exact differences.
HELPER T reduce(T x, private int *n) {
  T a = fabs(x);
  if (!(a < BY_TYPE(0x1p12f, 0x1p22f))) {
    PAIR reduced = reduce_huge(a);
    *n = reduced.y;
    return reduced.x;
  }
  T whole = nearest_whole(a * (T)M_2_PI);
  T near = a - whole * BY_TYPE(0x1.922p0f, 0x1.921fb54p0) - whole * BY_TYPE(-0x1.2cp-18f, 0x1.10b462p-30);
  PAIR r = ordered_sum(near, whole * BY_TYPE(-0x1.11p-26f, 0x1.cb3b39ap-55));
  *n = whole;
  return r.x + (r.y - whole * BY_TYPE(0x1.68c234p-39f, 0x1.45c06e0e68948p-86));
}

// The same for pi |x|. Taking off whole turns and quarters is exact.
HELPER T reduce_half_turns(T x, private int *n) {
  T a = fabs(x), within_turn = EITHER(a < POWER_OF_TWO(DIGITS), a - 2 * whole_below(0.5f * a), 0);
  T whole = nearest_whole(2 * within_turn), r = within_turn - 0.5f * whole;
  *n = whole;
  return IS_FINITE(x) ? r * (T)M_PI + r * BEYOND(M_PI, PI_TAIL) : NAN;
}

// (sin(r) - r) / r^3: 2^-27.8 and 2^-57.9.
HELPER T small_sine(T r) {
  T z = r * r;
  return r + r * z * BY_TYPE(POLYNOMIAL(z, -0.16666654f, 0.008332106f, -0.00019507883f),
                             POLYNOMIAL(z, -0.1666666666666663, 0.008333333333321837, -0.00019841269829354074, 2.755731353656533e-06,
                                        -2.5050734036558483e-08, 1.589541066480032e-10));
}

// (cos(r) - 1) / r^2: 2^-32.9 and 2^-63.8.
HELPER T small_cosine(T r) {
  T z = r * r;
  return 1 + z * BY_TYPE(POLYNOMIAL(z, -0.5f, 0.041666646f, -0.0013887308f, 2.4432093e-05f),
                         POLYNOMIAL(z, -0.5, 0.04166666666666659, -0.0013888888888872186, 2.4801587288295386e-05,
                                    -2.755731401512671e-07, 2.0875678086652655e-09, -1.1357336899244139e-11));
}

// sin(r + n pi/2), where a zero is positive.
HELPER T sine_in_quadrant(T r, int n) {
  T sine = small_sine(r), cosine = small_cosine(r), y = n & 1 ? cosine : sine;
  return n & 2 ? 0 - y : y;
}

// tan(r + n pi/2). At the poles and zeros, it has the sign of the sine just after them.
HELPER T tangent_in_quadrant(T r, int n) {
  T sine = small_sine(r), cosine = small_cosine(r), y = quotient_of(n & 1 ? -cosine : sine, n & 1 ? sine : cosine);
  return EITHER(r == 0, negated_if(n & 2, n & 1 ? (T)INFINITY : 0), y);
}

LARGE_BUILTIN T sin(T x) {
  int n;
  T r = reduce(x, &n);
  return odd(x, sine_in_quadrant(r, n));
}

LARGE_BUILTIN T cos(T x) {
  int n;
  T r = reduce(x, &n);
  return sine_in_quadrant(r, n + 1);
}

BUILTIN T sincos(T x, generic T *cosine) {
  int n;
  T r = reduce(x, &n);
  *cosine = sine_in_quadrant(r, n + 1);
  return odd(x, sine_in_quadrant(r, n));
}

LARGE_BUILTIN T tan(T x) {
  int n;
  T r = reduce(x, &n);
  return odd(x, tangent_in_quadrant(r, n));
}

LARGE_BUILTIN T sinpi(T x) {
  int n;
  T r = reduce_half_turns(x, &n);
  return odd(x, sine_in_quadrant(r, n), (T)M_PI);
}

LARGE_BUILTIN T cospi(T x) {
  int n;
  T r = reduce_half_turns(x, &n);
  return sine_in_quadrant(r, n + 1);
}

LARGE_BUILTIN T tanpi(T x) {
  int n;
  T r = reduce_half_turns(x, &n);
  return odd(x, tangent_in_quadrant(r, n), (T)M_PI);
}

// n pi/2 + y, for an n of 1 or 2.
HELPER T after_right_angles(int n, T y) { return n * (T)M_PI_2 + (n * BEYOND(M_PI_2, PI_TAIL / 2) + y); }

// Beyond 1/2, asin(a) is pi/2 - 2 asin(sqrt((1 - a) / 2)). Returns the arcsine of a or of that root, and NaN beyond 1.
HELPER T folded_asin(T a) {
  T z = a > 0.5f ? 0.5f - 0.5f * a : a * a, root = root_of(z), s = a > 0.5f ? root : a;
  // (asin(s) - s) / s^3: 2^-27.6 and 2^-55.9.
  T series = BY_TYPE(POLYNOMIAL(z, 0.16666752f, 0.074953094f, 0.045469154f, 0.024184749f, 0.04215837f),
                     POLYNOMIAL(z, 0.1666666666666541, 0.07500000000336723, 0.04464285682848416, 0.03038195913229158,
                                0.02237175813766005, 0.01735970369646864,
                                POLYNOMIAL(z, 0.013885244257787862, 0.012169162469888419, 0.006528159317774911, 0.01952782365430024,
                                           -0.01622363852358872, 0.03191189263302345)));
  return a > 1 ? NAN : s + s * z * series;
}

LARGE_BUILTIN T asin(T x) {
  T a = fabs(x), y = folded_asin(a);
  return odd(x, EITHER(a > 0.5f, after_right_angles(1, -2 * y), y));
}

LARGE_BUILTIN T acos(T x) {
  T y = folded_asin(fabs(x));
  return EITHER(x > 0.5f, y + y, EITHER(x < -0.5f, after_right_angles(2, -2 * y), after_right_angles(1, x < 0 ? y : -y)));
}

// The arctangent of a t from 0 to 1, or if it `is_inverse` of 1 / t.
HELPER T folded_atan(T t, bool is_inverse) {
  T z = t * t;
  // (atan(t) - t) / t^3: 2^-25.6 and 2^-55.8.
  T series = BY_TYPE(POLYNOMIAL(z, -0.33333153f, 0.19993767f, -0.14211002f, 0.10665768f, -0.075516514f, 0.043204553f, -0.016363034f, 0.002919371f),
                     POLYNOMIAL(z, -0.3333333333333307, 0.19999999999951748, -0.1428571428258659, 0.1111111100723524,
                                -0.09090907004551621, 0.07692279833288304, -0.06666403816043548,
                                POLYNOMIAL(z, 0.05880525276231836, -0.05253502621714199, 0.04722253634280286, -0.042189651480029206,
                                           0.036636954624258145, -0.029895209165119258, 0.0219734605264615,
                                           POLYNOMIAL(z, -0.013889304467565217, 0.007188300033328066, -0.0028806440921956755,
                                                      0.0008298171033926817, -0.00015184060992848335, 1.3193997261896591e-05))));
  T y = EITHER(t == 1, (T)M_PI_4, EITHER(IS_TINY(t), t, t + t * z * series));
  return EITHER(is_inverse, after_right_angles(1, -y), y);
}

LARGE_BUILTIN T atan(T x) {
  T a = fabs(x), r = inverse(AT_MOST(a, 0x1p100f));
  return copysign(folded_atan(a > 1 ? r : a, a > 1), x);
}

LARGE_BUILTIN T atan2(T y, T x) {
  bool is_steep = MAGNITUDE_BITS(y) > MAGNITUDE_BITS(x);
  T less = is_steep ? x : y, more = is_steep ? y : x;
  int lower, upper;
  T t = quotient_of(significand(less, &lower), significand(more, &upper));
  t = times_power_of_two(t, AT_LEAST(lower - upper, -2 * BIAS));
  t = EITHER(IS_ZERO(less), 0, EITHER(MAGNITUDE_BITS(x) == MAGNITUDE_BITS(y), 1, IS_INFINITE(more) ? 0 : t));
  T angle = folded_atan(t, is_steep);
  return EITHER(IS_NAN(more), more, copysign(EITHER(IS_NEGATIVE(x), after_right_angles(2, -angle), angle), y));
}

// The rounded multiples of pi/4 give exact quarters.
BUILTIN T asinpi(T x) { return product(asin(x), (T)M_1_PI); }
BUILTIN T acospi(T x) { return acos(x) * (T)M_1_PI; }
BUILTIN T atanpi(T x) { return product(atan(x), (T)M_1_PI); }
BUILTIN T atan2pi(T y, T x) { return product(atan2(y, x), (T)M_1_PI); }
