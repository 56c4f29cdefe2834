// Float erfc and rootn. libclc's flush a denormal result, as its exp does, which each target replaces in its own way.

#ifdef ERRATUM_LIBCLC_EXP
// The polynomial interpolates erfc(a) e^(a^2) (1 + 2a) at ten Chebyshev nodes in q, for a from 0 to 10.1.
LARGE_BUILTIN float erfc(float x) {
  float a = within(__builtin_fabsf(x), 10.1f), q = plain_quotient(a - 2, a + 2), square = a * a;
  float high = -0.00806145042f + q * (0.00866313716f + q * (0.00132829174f + q * (-0.0012623772f + q * -0.000423322257f)));
  float p = 1.27697838f + q * (-0.0927639562f + q * (-0.166030427f + q * (0.16405506f + q * (-0.0542140764f + q * high))));
  float y = plain_quotient(fused(p, fused(-a, a, square), p), 1 + 2 * a) * exp(-square);
  return x != x ? x : x == 0 ? 1 : x < 0 ? 2 - y : y;
}

IMPORT double rootn(double, int);
BUILTIN float rootn(float x, int n) { return rootn((double)x, n); }

VECTORIZE_FLOAT(erfc) VECTORIZE2(float, rootn, float, int)
#endif
