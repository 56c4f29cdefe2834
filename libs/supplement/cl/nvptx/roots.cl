// cbrt, hypot, rsqrt of doubles, and round.

// The hardware gives r, near |x|^(-2/3). If y = x r and y^2 r = 1 - d, the root is y (1 + d/3).
LARGE_BUILTIN float cbrt(float x) {
  float r = HARDWARE_EXP2(APPROXIMATE(lg2)(__builtin_fabsf(x)) * (-2.0f / 3)), y = x * r;
  return x + x == x ? x : fused(y * (1.0f / 3), fused(y * r, -y, 1.0f), y);
}

// The scale is a power of two, and with the two low bits of the exponent cleared it is never a denormal.
LARGE_BUILTIN float hypot(float x, float y) {
  float larger = __builtin_fmaxf(__builtin_fabsf(x), __builtin_fabsf(y));
  uint exponent = as_uint(larger) & 0x7e000000;
  float scale = as_float(0x7e800000 - exponent), a = x * scale, b = y * scale;
  float length = refined_root(fused(a, a, b * b)) * as_float(exponent + 0x00800000);
  return larger == INFINITY ? larger : length;
}

// For x = 4^n m, the hardware's root of m gets one step of third order.
LARGE_BUILTIN double rsqrt(double x) {
  bool is_denormal = x < DBL_MIN;
  uint2 words = as_uint2(is_denormal ? x * 0x1p54 : x);
  int shift = (words.hi - as_uint2(1.0).hi) & 0xffe00000;
  words.hi -= shift;
  double m = as_double(words), y = HARDWARE_RSQRT(m), d = fused(y * y, -m, 1.0);
  words = as_uint2(fused(fused(d, 0.375, 0.5), y * d, y));
  words.hi += (is_denormal ? 27 << 20 : 0) - (shift >> 1);
  return x > 0 && x < INFINITY ? as_double(words) : x == 0 ? __builtin_copysign(INFINITY, x) : x > 0 ? 0 : NAN;
}

// With a full half, the sum would carry the number just below that up to 1.
BUILTIN float round(float x) { return __builtin_truncf(x + __builtin_copysignf(0x1.fffffep-2f, x)); }
BUILTIN double round(double x) { return __builtin_trunc(x + __builtin_copysign(0x1.fffffffffffffp-2, x)); }

VECTORIZE_FLOAT(cbrt) VECTORIZE2(float, hypot, float, float) VECTORIZE_DOUBLE(rsqrt) VECTORIZE_BOTH(round)
