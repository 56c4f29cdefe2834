// Float exp and exp2, and the functions of libclc that flush a denormal result as its own do.

// 2^n e^r for |r| up to log(2)/2, from Taylor's series. Two factors reach the denormals with one rounding.
HELPER float scaled_exponential(float r, int n) {
  float high = 1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720 + r * (1.0f / 5040)));
  float y = 1 + fused(r * r, 1.0f / 2 + r * (1.0f / 6 + r * high), r);
  return y * as_float(((n >> 1) + 127) << 23) * as_float((n - (n >> 1) + 127) << 23);
}

HELPER float within(float x, float bound) { return __builtin_fminf(__builtin_fmaxf(x, -bound), bound); }

#ifdef ERRATUM_LIBCLC_EXP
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

// The polynomial interpolates erfc(a) e^(a^2) (1 + 2a) at ten Chebyshev nodes in q, for a from 0 to 10.1.
LARGE_BUILTIN float erfc(float x) {
  float a = within(__builtin_fabsf(x), 10.1f), q = (a - 2) / (a + 2), square = a * a;
  float high = -0.00806145042f + q * (0.00866313716f + q * (0.00132829174f + q * (-0.0012623772f + q * -0.000423322257f)));
  float p = 1.27697838f + q * (-0.0927639562f + q * (-0.166030427f + q * (0.16405506f + q * (-0.0542140764f + q * high))));
  float y = fused(p, fused(-a, a, square), p) / (1 + 2 * a) * exp(-square);
  return x != x ? x : x == 0 ? 1 : x < 0 ? 2 - y : y;
}

IMPORT double rootn(double, int);
BUILTIN float rootn(float x, int n) { return rootn((double)x, n); }

VECTORIZE1(float, exp, float) VECTORIZE1(float, exp2, float) VECTORIZE1(float, erfc, float)
VECTORIZE2(float, rootn, float, int)
#endif
