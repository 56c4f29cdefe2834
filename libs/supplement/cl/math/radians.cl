// Double sin, cos, sincos and tan. libclc's return +0 for the sine and tangent of -0.
//
// |x| = n pi/2 + r, with |r| at most pi/4. Where x is close to a multiple, r needs far more of pi than a double holds.

#ifdef ERRATUM_LIBCLC_SIN
// pi/2 less M_PI_2 and PI_TAIL / 2.
#define QUARTER_TURN_END (-0x1.f1976b7ed8fbcp-110)

// The bits of 2/pi, with the point after the first word.
static constant ulong quarter_turns_per_radian[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
    0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
    0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
    0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
};

HELPER ulong word_at_bit(int position) {
  constant ulong *words = quarter_turns_per_radian + (position >> 6);
  return words[0] << (position & 63) | words[1] >> 1 >> (63 - (position & 63));
}

IMPORT ulong mul_hi(ulong, ulong);

// Multiplies in fixed point, with two bits before the point. Earlier bits of 2/pi would add only whole turns.
HELPER double reduce_huge(double a, private int *n) {
  ulong digits = as_ulong(a) << 12 >> 12 | 1UL << 52;
  int position = (int)(as_ulong(a) >> 52) - 1075 + 62;
  ulong first = word_at_bit(position), second = word_at_bit(position + 64), third = word_at_bit(position + 128);
  ulong product = digits * second, low = product + mul_hi(digits, third);
  // The last term lets the low word count as signed.
  ulong high = digits * first + mul_hi(digits, second) + (low < product) + (low >> 63);
  ulong nearest = (high + (1UL << 61)) >> 62;
  long rest = high - (nearest << 62);
  double head = rest, tail = fused((double)(long)low, 0x1p-64, (double)(rest - (long)head));
  *n = nearest;
  return fused(head, M_PI_2, fused(head, PI_TAIL / 2, tail * M_PI_2)) * 0x1p-62;
}

HELPER double reduce(double a, private int *n) {
  if (!(a < 0x1p30))
    return reduce_huge(a, n) + (a - a); // NaN, unless a is finite
  double whole = __builtin_rint(a * M_2_PI);
  *n = whole;
  return fused(whole, -QUARTER_TURN_END, fused(whole, -PI_TAIL / 2, fused(whole, -M_PI_2, a)));
}

static double2 sine_and_cosine(double x) {
  int n;
  double r = reduce(__builtin_fabs(x), &n), z = r * r;
  double2 y = (double2)(fused(r * z, sine_tail(z), r), fused(z, cosine_tail(z), 1.0));
  y = n & 1 ? (double2)(y.y, -y.x) : y;
  y = n & 2 ? -y : y;
  return (double2)(as_long(x) < 0 ? -y.x : y.x, y.y);
}

BUILTIN double sin(double x) { return sine_and_cosine(x).x; }
BUILTIN double cos(double x) { return sine_and_cosine(x).y; }

BUILTIN double sincos(double x, private double *cosine) {
  double2 y = sine_and_cosine(x);
  *cosine = y.y;
  return y.x;
}

BUILTIN double tan(double x) {
  double2 y = sine_and_cosine(x);
  return y.x / y.y;
}

VECTORIZE1(double, sin, double) VECTORIZE1(double, cos, double) VECTORIZE1(double, tan, double)
VECTORIZE_SECOND(double, sincos, EACH_OF_ONE, double)
#endif
