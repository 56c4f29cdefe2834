// The maths on half, which is computed in float. No half is a denormal there, and with more than twice the digits,
// a correctly rounded difference, quotient or root may be rounded again.

#undef T

// The conversions may flush a denormal half, which is a whole number of 2^-24.
HELPER float widen(half x) {
  uint bits = as_ushort(x), size = bits & 0x7fff;
  float denormal = as_float(as_uint(size * 0x1p-24f) | (bits & 0x8000) << 16);
  return size < 0x400 ? denormal : (float)x;
}

HELPER half narrow(float x) {
  float size = __builtin_fabsf(x);
  // The last place of 1/2 is that unit.
  ushort denormal = (as_uint(size + 0.5f) - as_uint(0.5f)) | (as_uint(x) >> 16 & 0x8000);
  return size < 0x1p-14f ? as_half(denormal) : (half)x;
}

HELPER int ordinal(half x) { return as_short(x) < 0 ? -(as_short(x) & 0x7fff) : as_short(x); }

#define HALF_OF_ONE(f) BUILTIN half f(half x) { return narrow(f(widen(x))); }
HALF_OF_ONE(acos) HALF_OF_ONE(acosh) HALF_OF_ONE(acospi) HALF_OF_ONE(asin) HALF_OF_ONE(asinh) HALF_OF_ONE(asinpi)
HALF_OF_ONE(atan) HALF_OF_ONE(atanh) HALF_OF_ONE(atanpi) HALF_OF_ONE(cos) HALF_OF_ONE(cosh) HALF_OF_ONE(cospi)
HALF_OF_ONE(sin) HALF_OF_ONE(sinh) HALF_OF_ONE(sinpi) HALF_OF_ONE(tan) HALF_OF_ONE(tanh) HALF_OF_ONE(tanpi)
HALF_OF_ONE(exp) HALF_OF_ONE(exp2) HALF_OF_ONE(exp10) HALF_OF_ONE(expm1)
HALF_OF_ONE(log) HALF_OF_ONE(log2) HALF_OF_ONE(log10) HALF_OF_ONE(log1p) HALF_OF_ONE(logb)
HALF_OF_ONE(cbrt) HALF_OF_ONE(sqrt) HALF_OF_ONE(rsqrt) HALF_OF_ONE(erf) HALF_OF_ONE(erfc) HALF_OF_ONE(lgamma) HALF_OF_ONE(tgamma)
HALF_OF_ONE(ceil) HALF_OF_ONE(floor) HALF_OF_ONE(rint) HALF_OF_ONE(round) HALF_OF_ONE(trunc)

#define HALF_OF_TWO(f) BUILTIN half f(half x, half y) { return narrow(f(widen(x), widen(y))); }
HALF_OF_TWO(atan2) HALF_OF_TWO(atan2pi) HALF_OF_TWO(fdim) HALF_OF_TWO(fmod) HALF_OF_TWO(remainder) HALF_OF_TWO(hypot)
HALF_OF_TWO(fmin) HALF_OF_TWO(fmax) HALF_OF_TWO(maxmag) HALF_OF_TWO(minmag) HALF_OF_TWO(pow) HALF_OF_TWO(powr)
HALF_OF_TWO(__tricc_divide_exactly)

#define HALF_WITH_INT(f) BUILTIN half f(half x, int n) { return narrow(f(widen(x), n)); }
HALF_WITH_INT(ldexp) HALF_WITH_INT(pown) HALF_WITH_INT(rootn)

#define HALF_WITH_SECOND(f)                   \
  BUILTIN half f(half x, generic half *out) { \
    float second, first = f(widen(x), &second); \
    *out = narrow(second);                    \
    return narrow(first);                     \
  }
HALF_WITH_SECOND(modf) HALF_WITH_SECOND(sincos)

BUILTIN half fract(half x, generic half *whole) {
  float second, part = fract(widen(x), &second);
  *whole = narrow(second);
  return narrow(AT_MOST(part, 0x1.ffcp-1f));
}

BUILTIN half frexp(half x, generic int *exponent) { return narrow(frexp(widen(x), exponent)); }
BUILTIN half lgamma_r(half x, generic int *sign) { return narrow(lgamma_r(widen(x), sign)); }
BUILTIN half remquo(half x, half y, generic int *low_bits) { return narrow(remquo(widen(x), widen(y), low_bits)); }
BUILTIN int ilogb(half x) { return ilogb(widen(x)); }

BUILTIN half __tricc_divide(half x, half y) { return __tricc_divide_exactly(x, y); }
BUILTIN half mad(half x, half y, half z) { return x * y + z; }

// The product is exact.
BUILTIN half fma(half x, half y, half z) {
  float2 sum = exact_sum(widen(x) * widen(y), widen(z));
  return narrow(__builtin_fabsf(sum.x) < INFINITY ? to_odd(sum) : sum.x);
}

BUILTIN half fabs(half x) { return as_half((ushort)(as_ushort(x) & 0x7fff)); }
BUILTIN half copysign(half x, half y) { return as_half((ushort)((as_ushort(x) & 0x7fff) | (as_ushort(y) & 0x8000))); }
BUILTIN half nan(ushort code) { return as_half((ushort)((code & 0x3ff) | 0x7e00)); }

BUILTIN half nextafter(half x, half y) {
  int from = ordinal(x), to = ordinal(y);
  ushort next = from == 0 ? (as_ushort(y) & 0x8000) | 1 : as_ushort(x) + ((from < to) == (from < 0) ? -1 : 1);
  return x != x || y != y ? x + y : from == to ? y : as_half(next);
}
