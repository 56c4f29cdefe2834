// The maths that NVIDIA does in another way.

// Every GCN processor has a fused multiply-add. libclc's is in software, and flushes denormals.
BUILTIN float fma(float x, float y, float z) { return fused(x, y, z); }
VECTORIZE3(float, fma, float)

HELPER float plain_quotient(float x, float y) { return x / y; }
HELPER double plain_inverse(double x) { return 1 / x; }

#ifdef ERRATUM_LIBCLC_EXP
// 2^n e^r for |r| up to log(2)/2, from Taylor's series. Two factors reach the denormals with one rounding.
HELPER float scaled_exponential(float r, int n) {
  float high = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
  float y = 1 + fused(r * r, 1.0f / 2 + r * (1.0f / 6 + r * high), r);
  return y * as_float(((n >> 1) + 127) << 23) * as_float((n - (n >> 1) + 127) << 23);
}

LARGE_BUILTIN float exp(float x) {
  float bounded = within(x, 110), n = __builtin_rintf(bounded * M_LOG2E_F);
  float y = scaled_exponential(fused(n, (float)(M_LN2_F - M_LN2), fused(n, -M_LN2_F, bounded)), n);
  return x != x ? x : y;
}

LARGE_BUILTIN float exp2(float x) {
  float bounded = within(x, 160), n = __builtin_rintf(bounded);
  float y = scaled_exponential((bounded - n) * M_LN2_F, n);
  return x != x ? x : y;
}

VECTORIZE_FLOAT(exp) VECTORIZE_FLOAT(exp2)
#endif
