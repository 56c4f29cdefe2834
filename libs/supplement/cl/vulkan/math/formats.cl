// The maths for Vulkan is written once, for a type T. The unit has these files after float.cl, and again after double.cl.
//
// They count on correctly rounded sums and products, and on no more than this:
//   - x * y + z may or may not be fused. So an exact product is one of two short factors.
//   - Any instruction may flush a denormal, even a comparison. What must see one works on the bits.
//   - `/` is within 2.5 ulp of a float, for a divisor from 2^-126 to 2^126, and InverseSqrt within 2.
// Those on float use no 64-bit type, so a constant has a cast or is a float.

#define T BY_TYPE(float, double)
#define PAIR BY_TYPE(float2, double2)
#define UNSIGNED BY_TYPE(uint, ulong)
#define SIGNED BY_TYPE(int, long)
#define IS_DOUBLE BY_TYPE(0, 1)

#define WORD_BITS BY_TYPE(32, 64)
#define DIGITS BY_TYPE(FLT_MANT_DIG, DBL_MANT_DIG)
#define FRACTION_BITS (DIGITS - 1)
#define BIAS (BY_TYPE(FLT_MAX_EXP, DBL_MAX_EXP) - 1)

#define BITS_OF(x) __builtin_astype((T)(x), UNSIGNED)
#define FROM_BITS(bits) __builtin_astype((UNSIGNED)(bits), T)
#define SIGN_BIT ((UNSIGNED)1 << (WORD_BITS - 1))
#define HIDDEN_BIT ((UNSIGNED)1 << FRACTION_BITS)
#define MAGNITUDE_BITS(x) (BITS_OF(x) & ~SIGN_BIT)
#define POWER_BITS(n) ((UNSIGNED)((n) + BIAS) << FRACTION_BITS)
#define INFINITY_BITS POWER_BITS(BIAS + 1)
#define POWER_OF_TWO(n) FROM_BITS(POWER_BITS(n))
// The significand of a normal number, as an integer.
#define DIGITS_OF(x) ((BITS_OF(x) & (HIDDEN_BIT - 1)) | HIDDEN_BIT)

#define IS_NEGATIVE(x) ((SIGNED)BITS_OF(x) < 0)
#define IS_ZERO(x) (MAGNITUDE_BITS(x) == 0)
#define IS_FINITE(x) (MAGNITUDE_BITS(x) < INFINITY_BITS)
#define IS_INFINITE(x) (MAGNITUDE_BITS(x) == INFINITY_BITS)
#define IS_NAN(x) (MAGNITUDE_BITS(x) > INFINITY_BITS)
// Finite, and not zero.
#define IS_ORDINARY(x) (MAGNITUDE_BITS(x) - 1 < INFINITY_BITS - 1)
// Ordinary, and above zero.
#define IS_POSITIVE(x) (BITS_OF(x) - 1 < INFINITY_BITS - 1)
// Or some NaNs.
#define IS_BELOW_ZERO(x) (BITS_OF(x) > SIGN_BIT)
// So small that 1 + x is about 1.
#define IS_TINY(x) (MAGNITUDE_BITS(x) < POWER_BITS(-DIGITS))

// This computes both values, and so leaves no branch. For the same reason, & and | join conditions.
#define EITHER(condition, yes, no) ({ T yes_ = (yes), no_ = (no); (condition) ? yes_ : no_; })
#pragma clang diagnostic ignored "-Wbitwise-instead-of-logical"

// Unlike fmin and fmax, these keep a NaN.
#define AT_MOST(x, bound) ((x) > (bound) ? (bound) : (x))
#define AT_LEAST(x, bound) ((x) < (bound) ? (bound) : (x))

// A constant below 1 is its HEAD, with half the digits of T, plus its TAIL. `beyond` is what a double lacks of it.
#define HEAD(c) ((T)((long)((c) * (1 << DIGITS / 2)) / (double)(1 << DIGITS / 2)))
#define TAIL(c, beyond) ((T)((c) - (double)HEAD(c) + (beyond)))
// What T lacks of a constant.
#define BEYOND(c, beyond) ((T)((c) - (double)(T)(c) + (beyond)))

#define MULTIPLY_ADD(x, y, z) ((x) * (y) + (z))
#define POLYNOMIAL(...) HORNER(MULTIPLY_ADD, __VA_ARGS__)

PRIMITIVE float __spirv_glsl_InverseSqrt(float);
IMPORT uint mul_hi(uint, uint);
IMPORT ulong mul_hi(ulong, ulong);
