// The parts of a logarithm: x = 2^e (1 + f), and log(x) = e log(2) + f + a tail that is far smaller than f.

// Returns 1 + f, from `least` to twice that. For any x that is not positive and finite, it is some number.
HELPER float split(float x, float least, private float *e) {
  bool is_denormal = x < FLT_MIN;
  uint bits = as_uint(is_denormal ? x * 0x1p23f : x), shift = (bits - as_uint(least)) & 0xff800000;
  *e = fused((float)(int)shift, 0x1p-23f, is_denormal ? -23.0f : 0.0f);
  return as_float(bits - shift);
}

HELPER double split(double x, private double *e) {
  bool is_denormal = x < DBL_MIN;
  uint2 words = as_uint2(is_denormal ? x * 0x1p52 : x);
  uint shift = (words.hi - as_uint2(M_SQRT1_2).hi) & 0xfff00000;
  *e = ((int)shift >> 20) - (is_denormal ? 52 : 0);
  words.hi -= shift;
  return as_double(words);
}

// (log(1 + f) - f) / f^2, from -1/4 to 1/2: 2^-27.6.
HELPER float log_series(float f) {
  return POLYNOMIAL_F(f, -0.5f, 0.3333345f, -0.2500011f, 0.19990848f, -0.16646878f, 0.1447763f, -0.13163935f, 0.10472548f, -0.045152273f);
}

// With s = f / (2 + f), log(1 + f) is 2 atanh(s) = 2s + s t, and 2s is f - s f. So s need not be correctly rounded.
HELPER double log_tail(double f) {
  double s = f * plain_inverse(2 + f), z = s * s;
  // t / s^2, for s^2 up to 0.02944: 2^-59.5.
  double series = POLYNOMIAL(z, 0.6666666666666734, 0.3999999999941694, 0.2857142874193031, 0.22222198616661176,
                             0.18183562211462076, 0.1531410149573157, 0.14795467796664882);
  return s * fused(z, series, -f);
}

// Returns y if x is positive and finite, and else the logarithm of x, in any base.
HELPER float if_ordinary(float x, float y) {
  // The product keeps a negative denormal from being taken for 0.
  return x > 0 && x < INFINITY ? y : HARDWARE_LOG2(x < FLT_MIN ? x * 0x1p23f : x);
}
HELPER double if_ordinary(double x, double y) { return x > 0 && x < INFINITY ? y : x == 0 ? -INFINITY : x * (x < 0 ? NAN : 1); }

HELPER float natural_log(float x) {
  float e, f = split(x, 0.75f, &e) - 1;
  return if_ordinary(x, fused(e, M_LN2_F, fused(f * log_series(f), f, f)));
}

HELPER double natural_log(double x) {
  double e, f = split(x, &e) - 1;
  return if_ordinary(x, fused(e, M_LN2, f + fused(e, LN2_TAIL, log_tail(f))));
}
