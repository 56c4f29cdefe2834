// Division, roots and fma. A moderate number is one from 2^-100 to 2^100 in size.

// x rounded to some leading digits. The product of two upper halves is exact, as is one with what is left of x.
HELPER T leading(T x, int digits) {
  UNSIGNED unit = (UNSIGNED)1 << (DIGITS - digits);
  return FROM_BITS((BITS_OF(x) + unit / 2) & -unit);
}
HELPER T upper_half(T x) { return leading(x, DIGITS / 2); }

// A rounded result and what it lacks. For ordered_sum, a must have the larger exponent, or be 0.
HELPER PAIR ordered_sum(T a, T b) {
  T sum = a + b;
  return (PAIR)(sum, b - (sum - a));
}

HELPER PAIR exact_sum(T a, T b) {
  T sum = a + b, from_b = sum - a;
  return (PAIR)(sum, (a - (sum - from_b)) + (b - from_b));
}

HELPER PAIR exact_product(T a, T b) {
  T a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1, p = a * b;
  return (PAIR)(p, a1 * b1 - p + a1 * b2 + a2 * b1 + a2 * b2);
}

// Such a sum, rounded to its odd neighbour unless it is exact. It can be rounded again to fewer digits with no further error.
HELPER T to_odd(PAIR sum) {
  return EITHER(sum.y == 0, sum.x, FROM_BITS((BITS_OF(sum.x) - (IS_NEGATIVE(sum.x) != IS_NEGATIVE(sum.y))) | 1));
}

// These two are for a moderate x, and err by at most 2.5 ulp. For a double, that of a float gets one step of third order.
HELPER T inverse(T x) {
  T y = 1 / (float)x, error = 1 - x * y;
  return IS_DOUBLE ? y + y * (error + error * error) : y;
}

HELPER T inverse_root(T x) {
  T y = __spirv_glsl_InverseSqrt((float)x), error = 1 - y * y * x;
  return IS_DOUBLE ? y + y * error * (0.5f + 0.375f * error) : y;
}

// These take one of Newton's steps. They are for a moderate divisor, and for an x that is moderate or 0.
HELPER T quotient_of(T dividend, T divisor) {
  T r = inverse(divisor), q = dividend * r;
  return q + (dividend - q * divisor) * r;
}

HELPER T root_of(T x) {
  T r = inverse_root(AT_LEAST(x, 0x1p-100f)), root = x * r;
  return root + (x - root * root) * (0.5f * r);
}

// Correctly rounded. The remainder of an estimate is small, so integers give it exactly though they wrap.
LARGE_BUILTIN T __tricc_divide_exactly(T x, T y) {
  int ex, ey;
  T mx = significand(x, &ex), my = significand(y, &ey), r = inverse(my);
  bool is_less = mx < my;
  UNSIGNED divisor = DIGITS_OF(my), digits = (BITS_OF((is_less ? mx + mx : mx) * r) - POWER_BITS(0) + HIDDEN_BIT) << 2;
  SIGNED rest = (DIGITS_OF(mx) << (DIGITS + 1 + is_less)) - digits * divisor;
  SIGNED more = (int)__builtin_rintf((int)(rest >> (WORD_BITS - 32)) * ((float)r * BY_TYPE(0x1p-23f, 0x1p-20f)));
  rest -= more * divisor;
  T q = rounded((digits + more - (rest < 0)) | (rest != 0), ex - ey - is_less);
  q = EITHER(IS_ZERO(x) | IS_INFINITE(y), 0, EITHER(IS_INFINITE(x) | IS_ZERO(y), INFINITY, q));
  bool is_invalid = IS_NAN(x) | IS_NAN(y) | ((MAGNITUDE_BITS(x) == MAGNITUDE_BITS(y)) & !IS_ORDINARY(x));
  return EITHER(is_invalid, NAN, negated_if(IS_NEGATIVE(x) != IS_NEGATIVE(y), q));
}

// OpenCL's division. A float's divisor is brought into the instruction's range.
BUILTIN T __tricc_divide(T x, T y) {
#if IS_DOUBLE
  return __tricc_divide_exactly(x, y);
#else
  T size = fabs(y), scale = size > 0x1p126f ? 0.25f : size < FLT_MIN ? 0x1p24f : 1;
  return x * scale / (y * scale);
#endif
}

// Returns the m from 1 to 4 for which |x| is m 4^*n.
HELPER T radicand(T x, private int *n) {
  int e;
  T m = significand(x, &e);
  *n = e >> 1;
  return e & 1 ? m + m : m;
}

// Correctly rounded, as C and CUDA need: the estimate is off by at most 1, and the remainder shows which way.
LARGE_BUILTIN T sqrt(T x) {
  int n;
  T m = radicand(x, &n);
  UNSIGNED bits = BITS_OF(root_of(m));
  SIGNED digits = bits - POWER_BITS(0) + HIDDEN_BIT;
  SIGNED rest = (DIGITS_OF(m) << (FRACTION_BITS + (m >= 2))) - (UNSIGNED)digits * digits;
  bits += (rest > digits) - (rest <= -digits) + ((UNSIGNED)n << FRACTION_BITS);
  return EITHER(IS_POSITIVE(x), FROM_BITS(bits), IS_BELOW_ZERO(x) ? NAN : x);
}

#if !IS_DOUBLE
// Within the 3 ulp that OpenCL allows, and exact for a square. Vulkan's Sqrt may err by 4.5.
BUILTIN T __tricc_sqrt(T x) {
  T m = x * (x < 1 ? 0x1p64f : 0x1p-64f);
  return EITHER(IS_POSITIVE(m), root_of(m) * (x < 1 ? 0x1p-32f : 0x1p32f), m < 0 ? NAN : m);
}
#endif

BUILTIN T rsqrt(T x) {
#if IS_DOUBLE
  int n;
  T y = inverse_root(radicand(x, &n));
  y *= POWER_OF_TWO(-n);
#else
  T scale = x < FLT_MIN ? 0x1p12f : 1;
  x *= scale * scale;
  T y = inverse_root(x) * scale;
#endif
  return EITHER(IS_POSITIVE(x), y, EITHER(IS_ZERO(x) | (x == INFINITY), FROM_BITS(BITS_OF(x) ^ INFINITY_BITS), NAN));
}

LARGE_BUILTIN T hypot(T x, T y) {
  bool is_wide = MAGNITUDE_BITS(x) > MAGNITUDE_BITS(y);
  int e, lower;
  T a = significand(is_wide ? x : y, &e), b = significand(is_wide ? y : x, &lower);
  b *= POWER_OF_TWO(AT_LEAST(lower - e, -DIGITS));
  T length = times_power_of_two(root_of(a * a + b * b), e);
  return EITHER(IS_INFINITE(x) | IS_INFINITE(y), INFINITY, EITHER(IS_NAN(x) | IS_NAN(y), NAN, length));
}

BUILTIN T mad(T x, T y, T z) { return x * y + z; }

// Whether no part of an exact product of `factors` such numbers overflows or is a denormal.
HELPER bool is_safe_factor(T x, int factors) {
  UNSIGNED least = POWER_BITS((2 * FRACTION_BITS + 1 - BIAS) / factors), most = POWER_BITS((BIAS - 4) / factors);
  return (MAGNITUDE_BITS(x) - least < most - least) | IS_ZERO(x);
}

HELPER T unit_or_special(T x) { return IS_ORDINARY(x) ? copysign((T)1, x) : x; }

// Boldo and Melquiond's method: the two small parts of the exact sum are rounded to odd. Extreme arguments are scaled for it.
LARGE_BUILTIN T fma(T x, T y, T z) {
  bool is_safe = is_safe_factor(x, 2) & is_safe_factor(y, 2) & is_safe_factor(z, 1);
  int e = 0;
  if (!is_safe) {
    if (!IS_ORDINARY(x) | !IS_ORDINARY(y) | !IS_FINITE(z)) {
      T p = unit_or_special(x) * unit_or_special(y);
      return p == 0 && !IS_ZERO(z) ? z : p + z;
    }
    int ex, ey, ez;
    x = copysign(significand(x, &ex), x), y = copysign(significand(y, &ey), y), e = ex + ey;
    T mz = copysign(significand(z, &ez), z);
    if (ez - e > DIGITS + 2 && !IS_ZERO(z))
      return z;
    z = IS_ZERO(z) ? z : mz * POWER_OF_TWO(AT_LEAST(ez - e, -2 * DIGITS - 4));
  }
  PAIR p = exact_product(x, y), s = exact_sum(p.x, z);
  T small = to_odd(exact_sum(s.y, p.y)), sum = small == 0 ? s.x : s.x + small;
  if (is_safe || sum == 0)
    return sum;
  // What the sum lacks breaks a tie between denormals.
  int k;
  T lost = exact_sum(s.x, small).y;
  UNSIGNED digits = (DIGITS_OF(significand(sum, &k)) << 2) + (lost == 0 ? 0 : IS_NEGATIVE(lost) == IS_NEGATIVE(sum) ? 1 : -1);
  return copysign(rounded(digits, e + k), sum);
}
