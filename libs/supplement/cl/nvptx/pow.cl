// Float pow, powr, pown and tgamma, without doubles, which are slow on most GPUs.

// Before 23, libclc's are right, but twice as long.
#if defined(ERRATUM_LIBCLC_DENORMAL_POWER) || __clang_major__ < 23
// log2(2^e m) is e + 2 atanh(s) / log(2), where s = (m - 1) / (m + 1). The second float is a correction of the first.
HELPER float2 wide_log2(float a) {
  const float slope = 2 * M_LOG2E_F;
  float e, m = split(a, M_SQRT1_2_F, &e), f = m - 1, inverse = HARDWARE_INVERSE(m + 1);
  float s = f * inverse, s_low = fused(-s, f, fused(s, -2.0f, f)) * inverse, z = s * s;
  // The series is (log2(m) - slope s) / s^3, for s^2 up to 0.02944: 2^-36.4.
  float curve = POLYNOMIAL_F(z, BEYOND_FLOAT(2 * M_LOG2E), 0.9617967f, 0.5770788f, 0.4119273f, 0.33648846f);
  float high = fused(s, slope, e), low = fused(s_low, fused(curve, 3.0f, slope), fused(s, slope, e - high));
  float sum = fused(s, curve, high);
  return (float2)(sum, low + fused(s, curve, high - sum));
}

// a^(y + y_low), for an a that is not negative; NaN for 0^0, 1^infinity and infinity^0.
// The hardware's exponential is only for extremes, since a result that a float can hold should be exact.
HELPER float power_of_magnitude(float a, float y, float y_low) {
  float2 l = wide_log2(a);
  float estimate = y * if_ordinary(a, l.x), rounded = fused(y, l.x, ROUNDER_F);
  float f = fused(y, l.y, fused(y, l.x, ROUNDER_F - rounded));
  f = y_low == 0 ? f : fused(y_low, l.x, f);
  // (2^f - 1) / f, up to 0.501: 2^-28.3.
  float p = POLYNOMIAL_F(f, 1.0f, 0.6931472f, 0.24022648f, 0.055503596f, 0.009618506f, 0.0013391024f, 0.0001532679f);
  // Two factors reach the denormals with one rounding.
  int offset = estimate < 0 ? 64 : -64;
  return __builtin_fabsf(estimate) < 160 ? p * power_of_two(rounded, offset) * as_float((127 - offset) << 23) : HARDWARE_EXP2(estimate);
}

LARGE_BUILTIN float pow(float x, float y) {
  float a = __builtin_fabsf(x), magnitude = power_of_magnitude(a, y, 0);
  // This is 1 for an odd y, 0 for an even one, and NaN for infinity.
  float parity = __builtin_fabsf(fused(__builtin_truncf(y / 2), -2.0f, y));
  float result = parity == 1 ? __builtin_copysignf(magnitude, x) : magnitude;
  result = x < 0 && a < INFINITY && __builtin_truncf(y) != y ? NAN : result;
  return y == 0 || x == 1 || (a == 1 && __builtin_fabsf(y) == INFINITY) ? 1 : result;
}

LARGE_BUILTIN float powr(float x, float y) { return x < 0 ? NAN : power_of_magnitude(__builtin_fabsf(x), y, 0); }

// A float cannot hold every int.
LARGE_BUILTIN float pown(float x, int n) {
  float high = n, magnitude = power_of_magnitude(__builtin_fabsf(x), high, (int)(n - (long)high));
  return n == 0 ? 1 : n & 1 ? __builtin_copysignf(magnitude, x) : magnitude;
}

VECTORIZE2(float, pow, float, float) VECTORIZE2(float, powr, float, float) VECTORIZE2(float, pown, float, int)
BINARY(half_powr, powr(x, y))
#endif

#ifdef ERRATUM_LIBCLC_TGAMMA
// For x = n + t, gamma(x) is gamma(1 + t) times (t + 1) ... (t + n - 1), or over t (t - 1) ... (t + n). Each factor is exact.
LARGE_BUILTIN float tgamma(float x) {
  float bounded = AT_MOST(x, 36), n = __builtin_rintf(bounded), t = n == 0 ? x : bounded - n;
  // 1 / gamma(1 + t), up to 1/2: 2^-28.4.
  float inverse = POLYNOMIAL_F(t, 1.0f, 0.5772157f, -0.6558782f, -0.042003676f, 0.16654193f, -0.042178307f, -0.009652043f, 0.0071027265f, -0.0010585652f);
  // Further down only the sign of a zero is left to decide.
  int steps = n < -48 ? 48 + (__builtin_rintf(n / 2) != n / 2) : n > 0 ? n - 1 : n < 0 ? -n : 0;
  // The scale keeps the product finite.
  float step = n > 0 ? 1 : -1, scale = n > 0 ? 0.5f : n < 0 ? 0x1p-96f : 1, product = scale, factor = t;
#pragma nounroll
  for (int i = 0; i < steps; i++)
    factor += step, product *= factor;
  float y = (n > 0 ? product : scale) / (n > 0 ? scale * inverse : product * (t * inverse));
  return n < 0 && t == 0 ? NAN : y;
}
VECTORIZE_FLOAT(tgamma)
#endif
