// The rest of accuracy.h for Vulkan: what other targets have as instructions, and the weak spots of its own methods.

// A reference of the type itself, since long double would be rounded twice.
#define EXACT(id, call, reference)                                                       \
  CHECK(float_##id##_, float, float, MANY, call, reference(float, f), 0.5)               \
  CHECK(double_##id##_, double, double, MANY, call, reference(double, ), 0.5)
#define QUOTIENT(T, f) (T)x / (T)y
#define DIFFERENCE(T, f) fdim##f(x, y)
#define NEXT(T, f) nextafter##f(x, y)
EXACT(divide_exactly, __tricc_divide_exactly(x, y), QUOTIENT)
EXACT(fdim, fdim(x, y), DIFFERENCE)
EXACT(nextafter, nextafter(x, y), NEXT)
CHECK(float_divide_, float, float, MANY, __tricc_divide(x, y), x / y, 2.5)
HALF(divide, MANY, __tricc_divide(x, y), x / y, 0.5)
HALF(lgamma, ONE, lgamma(x), lgammal(x), 2)
CHECK(float_opencl_sqrt_, float, float, ONE, __tricc_sqrt(x), sqrtl(x), 3)
CHECK(float_opencl_sqrt_exact_, float, float, MANY, __tricc_sqrt((float)(n % 4096 * (n % 4096))), abs(n % 4096), 0.5)
CHECK(float_rsqrt_strictly_, float, float, ONE, rsqrt(x), 1 / sqrtl(x), 2)
CHECK(double_fma_, double, double, MANY, fma(x, y, z), fma(x, y, z), 0.5)

// Sums that all but cancel, denormal results, and products that are ties but for a far smaller z.
CHECK(float_fma_cancelling_, float, float, MANY, fma(x, y, -fma(x, y, 0.0f)), fmaf(x, y, -fmaf(x, y, 0)), 0.5)
CHECK(double_fma_cancelling_, double, double, MANY, fma(x, y, -fma(x, y, 0.0)), fma(x, y, -fma(x, y, 0)), 0.5)
CHECK(float_fma_tie_, float, float, MANY, fma(4097.0f, 4097.0f + n % 2048 * 2, x), fmaf(4097, 4097 + n % 2048 * 2, x), 0.5)
CHECK(double_fma_tie_, double, double, MANY, fma(0x1p27 + 1, 0x1p26 + 1 + n % 2048 * 2, x), fma(0x1p27 + 1, 0x1p26 + 1 + n % 2048 * 2, x), 0.5)
CHECK(double_fma_tiny_, double, double, MANY, fma(ldexp(x, -520), ldexp(y, -520), ldexp(z, -1060)), fma(ldexp(x, -520), ldexp(y, -520), ldexp(z, -1060)), 0.5)
CHECK(double_divide_tiny_, double, double, MANY, __tricc_divide(ldexp(x, -1040), y), ldexp(x, -1040) / (double)y, 0.5)
CHECK(double_fdim_tiny_, double, double, MANY, fdim(ldexp(x, -1025), ldexp(y, -1025)), fdim(ldexp(x, -1025), ldexp(y, -1025)), 0.5)
CHECK(double_remquo_quotient_, double, double, MANY, (remquo(x, y, &k), k % 8), (remquol(x, y, &k), isnan(remainderl(x, y)) ? 0 : k % 8), 0.5)

// Which zero is the lesser is unspecified.
#define CHOICE(f, reference) ALL(f##_unless_zeros, MANY, ilogb(x) == FP_ILOGB0 ? x : f(x, y), x == 0 ? x : (reference), 0.5, 0.5)
CHOICE(fmin, fminl(x, y)) CHOICE(fmax, fmaxl(x, y))
CHOICE(minmag, fminmagl(x, y)) CHOICE(maxmag, fmaxmagl(x, y))
CHECK(double_ilogb_, double, double, ONE, ilogb(x), isnan(x) ? INT32_MAX : ilogbl(x), 0.5)
CHECK(double_frexp_exponent_, double, double, ONE, (frexp(x, &k), k), isfinite(x) ? (frexpl(x, &k), k) : 0, 0.5)

// Whole quarters of a half turn are exact.
#define QUADRANT(T) (T)(n % 2), (T)(n / 2 % 2)
CHECK(float_atan2pi_exact_, float, float, MANY, atan2pi(QUADRANT(float)), rintl(4 * atan2l(QUADRANT(real)) / M_PIl) / 4, 0.5)
CHECK(double_atan2pi_exact_, double, double, MANY, atan2pi(QUADRANT(double)), rintl(4 * atan2l(QUADRANT(real)) / M_PIl) / 4, 0.5)
