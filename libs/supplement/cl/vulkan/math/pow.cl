// Powers, from a logarithm and an exponential with more digits than T. So a result that T can hold, such as pow(10, 2), is exact.

// log |x| for an ordinary x, as an upper half and the rest. It is e log(2) + 2s + 2s^3 / 3 + ..., where the head of s has an exact cube.
HELPER PAIR wide_log(T x) {
  int exponent;
  T f = centred_fraction(x, &exponent), e = exponent, f_head = upper_half(f), r = inverse(2 + f);
  T head = leading(f * r, DIGITS / 3), tail = (f - 2 * head - head * f_head - head * (f - f_head)) * r, s = head + tail, z = s * s;
  T cube = head * head * head, cubic = cube * (T)(2.0 / 3);
  // Three times what that term lacks.
  T lost = (2 * (cube - cubic) - cubic) + 2 * tail * (z + head * (s + head));
  T rest = 2 * tail + (lost * (T)(1.0 / 3) + s * z * z * atanh_series(z)), whole = e * HEAD(M_LN2), whole_tail = e * TAIL(M_LN2, LN2_TAIL);
  T upper = upper_half(whole + whole_tail + (2 * head + (cubic + rest)));
  return (PAIR)(upper, whole - upper + 2 * head + cubic + rest + whole_tail);
}

// Any larger exponent takes every base but 1 out of range. Like all large numbers, it is even.
HELPER T bounded_exponent(T y) { return EITHER(fabs(y) > POWER_OF_TWO(DIGITS + 12), copysign(POWER_OF_TWO(DIGITS + 12), y), y); }

// |x|^(y + y_tail), for a bounded y that is not 0.
static LARGE_BUILTIN T power_of_magnitude(T x, T y, T y_tail) {
  PAIR l = wide_log(x);
  T y_head = upper_half(y), head = y_head * l.x, tail = (y - y_head + y_tail) * l.x + (y + y_tail) * l.y;
  int n;
  T m = wide_exponential(head, tail, &n), power = scaled_or_extreme(m, n, head + tail, EXPONENTIAL_RANGE);
  return EITHER(IS_NAN(x) | IS_NAN(y), NAN, EITHER(IS_ORDINARY(x), power, IS_ZERO(x) == IS_NEGATIVE(y) ? INFINITY : 0));
}

LARGE_BUILTIN T pow(T x, T y) {
  y = bounded_exponent(y);
  T magnitude = power_of_magnitude(x, y, 0);
  bool is_whole = !IS_TINY(y) & is_whole_number(y), is_odd = is_whole & !is_whole_number(0.5f * y);
  T power = EITHER(IS_NEGATIVE(x) & IS_ORDINARY(x) & !is_whole, NAN, negated_if(is_odd & IS_NEGATIVE(x), magnitude));
  return EITHER(IS_ZERO(y) | (x == 1), 1, power);
}

LARGE_BUILTIN T powr(T x, T y) {
  T power = power_of_magnitude(x, bounded_exponent(y), 0);
  bool is_indeterminate = IS_ZERO(y) ? !IS_ORDINARY(x) : x == 1 && IS_INFINITE(y);
  return IS_BELOW_ZERO(x) || is_indeterminate ? NAN : power;
}

// A float cannot hold every int.
LARGE_BUILTIN T pown(T x, int n) {
  T y = n, magnitude = power_of_magnitude(x, y, (T)(n & ~255) - y + (n & 255));
  return n == 0 ? 1 : negated_if(n & 1 && IS_NEGATIVE(x), magnitude);
}

LARGE_BUILTIN T rootn(T x, int n) {
  T degree = n, head = upper_half(degree), r = inverse(degree), y = upper_half(r);
  T magnitude = power_of_magnitude(x, y, (1 - y * head - y * (degree - head)) * r);
  return n & 1 ? copysign(magnitude, x) : n == 0 || IS_BELOW_ZERO(x) ? NAN : magnitude;
}

BUILTIN T cbrt(T x) { return copysign(power_of_magnitude(x, HEAD(1.0 / 3), TAIL(1.0 / 3, 0x1p-54 / 3)), x); }
