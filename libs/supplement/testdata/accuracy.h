// What is measured, and against what. Both sides include this table, each with its own
//   CHECK(id, argument type, result type, ONE or MANY arguments, OpenCL C, reference in C, limit in ulp)
// The arguments are x, y, z and the int n; `second`, `k` and `stored` receive second results.
// A limit of 0.5 means correctly rounded, ties to even.

// The limits for float and double are OpenCL's. That for half is 1, within cl_khr_fp16's.
#define ALL(id, arity, call, reference, float_limit, double_limit)                     \
  CHECK(half_##id##_, half, half, arity, call, reference, float_limit > 1 ? 1 : 0.5)   \
  CHECK(float_##id##_, float, float, arity, call, reference, float_limit)              \
  CHECK(double_##id##_, double, double, arity, call, reference, double_limit)
#define ALL1(f, limit) ALL(f, ONE, f(x), f##l(x), limit, limit)
#define ALL2(f, limit) ALL(f, MANY, f(x, y), f##l(x, y), limit, limit)
#define HALF(id, arity, call, reference, limit) CHECK(half_##id##_, half, half, arity, call, reference, limit)
#define PREDICATE(id, call, reference) CHECK(half_##id##_, half, double, MANY, call, !!(reference), 0.5)

ALL1(acos, 4) ALL1(acosh, 4) ALL1(asin, 4) ALL1(asinh, 4) ALL1(atan, 5) ALL1(atanh, 5)
ALL1(cos, 4) ALL1(cosh, 4) ALL1(sin, 4) ALL1(sinh, 4) ALL1(tan, 5) ALL1(tanh, 5)
ALL1(cospi, 4) ALL1(sinpi, 4) ALL1(tanpi, 6)
ALL1(exp, 3) ALL1(exp2, 3) ALL1(exp10, 3) ALL1(expm1, 3)
ALL1(log, 3) ALL1(log2, 3) ALL1(log10, 3) ALL1(log1p, 2) ALL1(logb, 0.5)
ALL1(cbrt, 2) ALL1(erf, 16) ALL1(erfc, 16) ALL1(tgamma, 16)
ALL1(ceil, 0.5) ALL1(floor, 0.5) ALL1(rint, 0.5) ALL1(round, 0.5) ALL1(trunc, 0.5) ALL1(fabs, 0.5)
ALL2(atan2, 6) ALL2(fmod, 0.5) ALL2(remainder, 0.5) ALL2(hypot, 4) ALL2(pow, 16) ALL2(powr, 16)
ALL2(copysign, 0.5)
ALL(acospi, ONE, acospi(x), acosl(x) / M_PIl, 5, 5)
ALL(asinpi, ONE, asinpi(x), asinl(x) / M_PIl, 5, 5)
ALL(atanpi, ONE, atanpi(x), atanl(x) / M_PIl, 5, 5)
ALL(atan2pi, MANY, atan2pi(x, y), atan2l(x, y) / M_PIl, 6, 6)
ALL(sqrt, ONE, sqrt(x), sqrt(x), 0.5, 0.5) // In long double it would be rounded twice.
// That of floats is the bare instruction, for which CUDA's guide states 2 ulp, and the PTX manual a little more.
ALL(rsqrt, ONE, rsqrt(x), 1 / sqrtl(x), 2.15, 2)
ALL(pown, MANY, pown(x, n), powl(x, n), 16, 16)
ALL(rootn, MANY, rootn(x, n), rootnl(x, n), 16, 16)
ALL(ldexp, MANY, ldexp(x, n), ldexpl(x, n), 0.5, 0.5)
ALL(frexp, ONE, frexp(x, &k), frexpl(x, &k), 0.5, 0.5)
ALL(modf, ONE, modf(x, &second), modfl(x, &second), 0.5, 0.5)
ALL(fract_floor, ONE, (fract(x, &second), second), floorl(x), 0.5, 0.5)
HALF(fract, ONE, fract(x, &second), fract_reference(x, 0x1.ffcp-1), 0.5)
CHECK(float_fract_, float, float, ONE, fract(x, &second), fract_reference(x, 0x1.fffffep-1), 0.5)
CHECK(double_fract_, double, double, ONE, fract(x, &second), fract_reference(x, 0x1.fffffffffffffp-1), 0.5)
ALL(sincos_sine, ONE, sincos(x, &second), sinl(x), 4, 4)
ALL(sincos, ONE, (sincos(x, &second), second), cosl(x), 4, 4)
ALL(remquo, MANY, remquo(x, y, &k), remainderl(x, y), 0.5, 0.5)

// OpenCL sets no limit for lgamma. Near its zeros below -2, only the absolute error is small.
ALL(lgamma_positive, ONE, lgamma(fabs(x)), lgammal(fabsl(x)), 16, 16)
CHECK(float_lgamma_, float, float, ONE, fabs(lgamma(x)) + 8, fabsl(lgammal(x)) + 8, 16)
CHECK(double_lgamma_, double, double, ONE, fabs(lgamma(x)) + 8, fabsl(lgammal(x)) + 8, 16)
ALL(lgamma_sign, ONE, (lgamma_r(x, &k), k), gamma_sign(x), 0.5, 0.5)
CHECK(float_remquo_quotient_, float, double, MANY, (remquo(x, y, &k), k % 8), (remquol(x, y, &k), isnan(remainderl(x, y)) ? 0 : k % 8), 0.5)
// Whole numbers to whole powers, where a result that fits must be exact.
CHECK(double_pow_exact_, double, double, MANY, pow((double)(n % 40), (double)(n / 40 % 10 & 7)), powl(n % 40, n / 40 % 10 & 7), 0.5)
CHECK(float_pow_exact_, float, float, MANY, pow((float)(n % 16), (float)abs(n / 16 % 7)), powl(n % 16, abs(n / 16 % 7)), 0.5)
// Other results that users count on.
CHECK(float_log2_exact_, float, float, MANY, log2(ldexp(1.0f, n % 128)), n % 128, 0.5)
CHECK(float_log10_exact_, float, float, MANY, log10((float)pown(10.0, abs(n % 11))), abs(n % 11), 0.5)
CHECK(double_log10_exact_, double, double, MANY, log10(pow(10.0, (double)abs(n % 23))), abs(n % 23), 0.5)
CHECK(float_cbrt_exact_, float, float, MANY, cbrt((float)(n % 256 * (n % 256) * (n % 256))), n % 256, 0.5)
CHECK(float_hypot_exact_, float, float, MANY, hypot(3.0f * (n % 500), 4.0f * (n % 500)), 5 * abs(n % 500), 0.5)
CHECK(float_tgamma_exact_, float, float, MANY, tgamma(1.0f + abs(n % 14)), rintl(tgammal(1 + abs(n % 14))), 0.5)
// The largest error is where a base near the square root of 2 has a huge power.
CHECK(float_pow_large_, float, float, MANY, pow(1.25f + fmod(x, 0.25f), n % 300 + 0.5f), powl(1.25f + (float)fmod(x, 0.25), n % 300 + 0.5), 16)
CHECK(double_pow_large_, double, double, MANY, pow(1.25 + fmod(x, 0.25), n % 2000 + 0.5), powl(1.25 + fmod(x, 0.25), n % 2000 + 0.5), 16)
// Next to multiples of pi/2, small and huge. Of all doubles, the last is the closest to one.
CHECK(float_tan_near_, float, float, MANY, tan(n * M_PI_2_F), tanl(n * (float)M_PI_2), 5)
CHECK(double_tan_near_, double, double, MANY, tan(n * M_PI_2), tanl(n * M_PI_2), 5)
CHECK(double_tan_far_, double, double, MANY, tan(n * (M_PI_2 * 12345)), tanl(n * (M_PI_2 * 12345)), 5)
CHECK(double_tan_closest_, double, double, MANY, tan(0x1.6ac5b262ca1ffp+849 * (n & 7)), tanl(0x1.6ac5b262ca1ffp+849 * (n & 7)), 5)

HALF(fma, MANY, fma(x, y, z), fmal(x, y, z), 0.5)
HALF(fdim, MANY, fdim(x, y), fdiml(x, y), 0.5)
HALF(nextafter, MANY, nextafter(x, y), next_half(x, y), 0.5)
HALF(frexp_exponent, ONE, (frexp(x, &k), k), isfinite(x) ? (frexpl(x, &k), k) : 0, 0.5)
// Adding zero hides the sign of a zero, which is unspecified.
HALF(fmin, MANY, fmin(x, y) + 0, fminl(x, y) + 0, 0.5)
HALF(fmax, MANY, fmax(x, y) + 0, fmaxl(x, y) + 0, 0.5)
#if !defined(__AMDGCN__) && !defined(TRICC_WAVE_SIZE) && !defined(VULKAN)
CHECK(float_libdevice_sinpi_, float, float, ONE, __nv_sinpif(x), sinpil(x), 4)
CHECK(double_libdevice_sinpi_, double, double, ONE, __nv_sinpi(x), sinpil(x), 4)
#endif
CHECK(float_fma_, float, float, MANY, fma(x, y, z), fmaf(x, y, z), 0.5)

CHECK(float_half_exp_, float, float, ONE, half_exp(x), expl(x), 8192)
CHECK(float_half_exp10_, float, float, ONE, half_exp10(x), exp10l(x), 8192)

#ifdef VULKAN
#include "accuracy_vulkan.h"
#else
HALF(lgamma, ONE, lgamma(x), lgammal(x), 1)
HALF(degrees, ONE, degrees(x), x * 180 / M_PIl, 1)
HALF(radians, ONE, radians(x), x * M_PIl / 180, 1)

PREDICATE(isnormal, isnormal(x), isfinite(x) && fabsl(x) >= 0x1p-14)
PREDICATE(isinf, isinf(x), isinf(x))
PREDICATE(isfinite, isfinite(x), isfinite(x))
PREDICATE(signbit, signbit(x) && x == x, signbit(x) && x == x)
PREDICATE(islessgreater, islessgreater(x, y), islessgreater(x, y))
PREDICATE(isunordered, isunordered(x, y), isunordered(x, y))

#define CONVERSIONS(mode, rounding)                                                                     \
  CHECK(float_to_half##mode##_, float, half, ONE, convert_half##mode(x), to_half(x, rounding), 0.5)     \
  CHECK(double_to_half##mode##_, double, half, ONE, convert_half##mode(x), to_half(x, rounding), 0.5)   \
  CHECK(int_to_half##mode##_, half, half, MANY, convert_half##mode(n), to_half(n, rounding), 0.5)       \
  CHECK(half_to_char##mode##_, half, double, ONE, convert_char_sat##mode(x), saturate(rounding(x), -128, 127), 0.5) \
  CHECK(half_to_uint##mode##_, half, double, ONE, convert_uint_sat##mode(x), saturate(rounding(x), 0, ~0u), 0.5) \
  CHECK(float_to_int##mode##_, float, double, ONE, convert_int_sat##mode(x), saturate(rounding(x), INT32_MIN, INT32_MAX), 0.5) \
  CHECK(double_to_uint##mode##_, double, double, ONE, convert_uint_sat##mode(x), saturate(rounding(x), 0, ~0u), 0.5) \
  CHECK(double_to_float##mode##_, double, float, ONE, convert_float##mode(x), round_to(x, &float_format, rounding), 0.5) \
  CHECK(int_to_float##mode##_, half, float, MANY, convert_float##mode(n), round_to(n, &float_format, rounding), 0.5) \
  CHECK(float_store_half##mode##_, float, half, ONE, (vstore_half##mode(x, 0, &stored), stored), to_half(x, rounding), 0.5) \
  CHECK(double_store_half##mode##_, double, half, ONE, (vstore_half##mode(x, 0, &stored), stored), to_half(x, rounding), 0.5)
CONVERSIONS(_rte, rintl) CONVERSIONS(_rtz, truncl) CONVERSIONS(_rtp, ceill) CONVERSIONS(_rtn, floorl)
#endif
