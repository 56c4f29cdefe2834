// Float pow, powr and pown, in pairs of floats, since doubles are slow on most GPUs.

#ifdef ERRATUM_LIBCLC_DENORMAL_POWER
HELPER bool is_whole(float y) { return __builtin_rintf(y) == y; }

// log(2^e m) is e log(2) + 2 atanh(s), where s = (m - 1) / (m + 1) is within 0.172 of 0.
HELPER float2 wide_log(float a) {
#pragma OPENCL FP_CONTRACT OFF
  bool is_denormal = a < FLT_MIN;
  int bits = as_int(is_denormal ? a * 0x1p32f : a), e = (bits - as_int(M_SQRT1_2_F)) >> 23;
  float m = as_float(bits - (e << 23)), n = e - 32 * is_denormal;
  float above = m - 1, sum = 2 + above, sum_low = above - (sum - 2);
  float s = above / sum, s_low = (fused(-s, sum, above) - s * sum_low) / sum, z = s * s;
  float series = fused(z, fused(z, fused(z, fused(z, 2.0f / 11, 2.0f / 9), 2.0f / 7), 2.0f / 5), 2.0f / 3);
  float tail = fused(s * z, series, 2 * fused(z, s_low, s_low));

  // The first part of log(2) has 16 bits, so its product is exact.
  float whole = n * 0x1.62e4p-1f, high = whole + 2 * s;
  float low = 2 * s - (high - whole) + fused(n, (float)(M_LN2 - 0x1.62e4p-1), tail);
  float rounded = high + low;
  return (float2)(rounded, low - (rounded - high));
}

HELPER float positive_power(float a, float2 y) {
#pragma OPENCL FP_CONTRACT OFF
  float2 l = wide_log(a);
  float high = l.x * y.x;
  if (!(__builtin_fabsf(high) < 110))
    return high < 0 ? 0 : INFINITY;
  float low = fused(l.x, y.y, fused(l.y, y.x, fused(l.x, y.x, -high))), n = __builtin_rintf(high * M_LOG2E_F);
  return scaled_exponential(fused(n, (float)(M_LN2_F - M_LN2), fused(n, -M_LN2_F, high)) + low, n);
}

POWER(float)

BUILTIN float pown(float x, int n) {
  float high = n;
  return power(x, (float2)(high, n - (long)high), n & 1);
}
VECTORIZE2(float, pown, float, int)
#endif
