// The circular functions on float, and their inverses.

// The bits of 2/pi, with the point after the first word.
static constant uint two_over_pi[] = {0, 0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};

HELPER uint word_across(uint high, uint low, uint offset) { return high << offset | low >> 1 >> (31 - offset); }

// Multiplies in fixed point, with two bits before the point. Earlier bits of 2/pi would add only whole turns.
HELPER float reduce_huge(float x, private int *n) {
  uint position = (as_uint(x) >> 23 & 255) - 120, offset = position & 31;
  constant uint *w = two_over_pi + (position >> 5);
  ulong digits = (as_uint(x) & 0x7fffff) | 0x800000;
  ulong product = (digits * word_across(w[0], w[1], offset) << 32) + digits * word_across(w[1], w[2], offset) +
                  (digits * word_across(w[2], w[3], offset) >> 32);
  product = x < 0 ? -product : product;
  *n = (product + (1UL << 61)) >> 62;
  // NaN, unless x is finite.
  return fused(x, 0.0f, (float)((long)(product << 2) * (M_PI_2 * 0x1p-64)));
}

// x - n pi/2, at most 0.79 in size. The three parts of pi/2 have one sign, and so keep that of a zero.
HELPER float reduce(float x, private int *n) {
  if (__builtin_expect(__builtin_fabsf(x) > 0x1p17f, 0))
    return reduce_huge(x, n);
  float rounded = fused(x, M_2_PI_F, ROUNDER_F), whole = rounded - ROUNDER_F;
  *n = as_int(rounded);
  return fused(whole, -0x1.84698ap-48f, fused(whole, -0x1.4442dp-24f, fused(whole, -0x1.921fb4p0f, x)));
}

// sin(r + n pi/2). The series are (sin(r) - r) / r^3 and (cos(r) - 1) / r^2, for r^2 up to 0.63: 2^-27.8 and 2^-32.7.
HELPER float sine_in_quadrant(float r, uint n) {
  float z = r * r, sine = odd_series(r, z, POLYNOMIAL_F(z, -0.16666654f, 0.008332106f, -0.00019507884f));
  float cosine = POLYNOMIAL_F(z, 1.0f, -0.5f, 0.041666646f, -0.0013887297f, 2.4429863e-05f);
  return as_float(as_uint(n & 1 ? cosine : sine) ^ (n << 30 & 0x80000000));
}

LARGE_BUILTIN float sin(float x) {
  int n;
  float r = reduce(x, &n);
  return sine_in_quadrant(r, n);
}

LARGE_BUILTIN float cos(float x) {
  int n;
  float r = reduce(x, &n);
  return sine_in_quadrant(r, n + 1u);
}

BUILTIN float sincos(float x, private float *cosine) {
  int n;
  float r = reduce(x, &n);
  *cosine = sine_in_quadrant(r, n + 1u);
  return sine_in_quadrant(r, n);
}

LARGE_BUILTIN float tan(float x) {
  int n;
  float r = reduce(x, &n), z = r * r;
  // (tan(r) - r) / r^3, for r^2 up to 0.63: 2^-25.5.
  float y = fused(z * r, POLYNOMIAL_F(z, 0.3333313f, 0.13339542f, 0.05334898f, 0.024654925f, 0.0027559907f, 0.00960254f), r);
  return n & 1 ? HARDWARE_INVERSE(-y) : y;
}

// n pi/2 + y, for an n of 1 or 2. The product of the two floats is pi/2 to 41 bits.
HELPER float after_right_angles(float n, float y) { return fused(n * 0x1.017c9ap0f, 0x1.8fcd5p0f, y); }

// Beyond this, asin(a) is pi/2 - 2 asin(sqrt((1 - a) / 2)).
#define STEEP_SINE 0.57f

// The arcsine of x or of that root, with the sign of x.
HELPER float folded_asin(float x) {
  float a = __builtin_fabsf(x), root = __builtin_copysignf(HARDWARE_SQRT(fused(a, -0.5f, 0.5f)), x);
  float s = a > STEEP_SINE ? root : x, z = s * s;
  // (asin(s) - s) / s^3, up to 0.57: 2^-25.0.
  return fused(z * POLYNOMIAL_F(z, 0.16667075f, 0.07482958f, 0.046916325f, 0.01756116f, 0.052548602f), s, s);
}

LARGE_BUILTIN float asin(float x) {
  float a = __builtin_fabsf(x), y = folded_asin(a);
  return __builtin_copysignf(a > STEEP_SINE ? after_right_angles(1, -2 * y) : y, x);
}

LARGE_BUILTIN float acos(float x) {
  float y = folded_asin(x);
  return x > STEEP_SINE ? y + y : x < -STEEP_SINE ? after_right_angles(2, y + y) : after_right_angles(1, -y);
}

// The arctangent of a t from 0 to 1, or if it `is_inverse` of 1 / t. The series is (atan(t) - t) / t^3: 2^-25.8.
HELPER float folded_atan(float t, bool is_inverse) {
  float z = t * t;
  float series = POLYNOMIAL_F(z, -0.33333153f, 0.19993767f, -0.14211003f, 0.1066579f, -0.07551754f, 0.04320658f, -0.016364848f, 0.0029199764f);
  float y = fused(z * series, t, t);
  return is_inverse ? after_right_angles(1, -y) : y;
}

LARGE_BUILTIN float atan(float x) {
  float a = __builtin_fabsf(x);
  return __builtin_copysignf(folded_atan(a > 1 ? HARDWARE_INVERSE(a) : a, a > 1), x);
}

LARGE_BUILTIN float atan2(float y, float x) {
  float across = __builtin_fabsf(x), up = __builtin_fabsf(y);
  bool is_steep = up > across;
  float less = is_steep ? across : up, more = is_steep ? up : across, scale = more > 0x1p64f ? 0.25f : 0x1p24f;
  // Two zeros or two infinities have no quotient.
  float angle = folded_atan(less == more ? more != 0 : plain_quotient(less * scale, more * scale), is_steep);
  return __builtin_copysignf(as_int(x) < 0 ? after_right_angles(2, -angle) : angle, y);
}

VECTORIZE_FLOAT(sin) VECTORIZE_FLOAT(cos) VECTORIZE_FLOAT(tan) VECTORIZE_SECOND(float, sincos, EACH_OF_ONE, float)
VECTORIZE_FLOAT(asin) VECTORIZE_FLOAT(acos) VECTORIZE_FLOAT(atan) VECTORIZE2(float, atan2, float, float)

UNARY(half_sin, sin(x)) UNARY(half_cos, cos(x)) UNARY(half_tan, tan(x))
