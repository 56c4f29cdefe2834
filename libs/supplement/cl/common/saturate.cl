// Saturating conversions from floats, which must turn NaN into 0. ROCm's give the lowest value, and
// libclc's leave it to an instruction that on NVIDIA does the like if either type has 64 bits.

#if defined(ERRATUM_LIBCLC_SATURATED_NAN) || defined(ERRATUM_ROCM_SATURATED_NAN)
#define IMPORT_ROUNDINGS(T) IMPORT T rint(T), ceil(T), floor(T);
IMPORT_ROUNDINGS(float)
IMPORT_ROUNDINGS(double)

// A bound that a float cannot hold rounds away from the range, so comparing with it is still right.
#define SATURATE_FROM(F, WIDE, T, LEAST, GREATEST, MODE, round)                  \
  BUILTIN T convert_##T##_sat##MODE(F x) {                                       \
    WIDE y = round((WIDE)x);                                                     \
    return y != y ? 0 : y <= (WIDE)LEAST ? LEAST : y >= (WIDE)GREATEST ? GREATEST : (T)y; \
  }                                                                              \
  SATURATE_SPLIT(2, , , lo, hi, F, T, MODE) SATURATE_SPLIT(3, 2, , s01, s2, F, T, MODE)   \
  SATURATE_SPLIT(4, 2, 2, lo, hi, F, T, MODE) SATURATE_SPLIT(8, 4, 4, lo, hi, F, T, MODE) \
  SATURATE_SPLIT(16, 8, 8, lo, hi, F, T, MODE)
#define SATURATE_SPLIT(N, NL, NH, L, H, F, T, MODE)                                     \
  BUILTIN T##N convert_##T##N##_sat##MODE(F##N x) {                                     \
    return (T##N)(convert_##T##NL##_sat##MODE(x.L), convert_##T##NH##_sat##MODE(x.H)); \
  }
#define SATURATE_ROUNDING(...) \
  SATURATE_FROM(half, float, __VA_ARGS__) SATURATE_FROM(float, float, __VA_ARGS__) SATURATE_FROM(double, double, __VA_ARGS__)
#define SATURATE(...)                                                                      \
  SATURATE_ROUNDING(__VA_ARGS__, , ) SATURATE_ROUNDING(__VA_ARGS__, _rtz, )                \
  SATURATE_ROUNDING(__VA_ARGS__, _rte, rint) SATURATE_ROUNDING(__VA_ARGS__, _rtp, ceil) \
  SATURATE_ROUNDING(__VA_ARGS__, _rtn, floor)

SATURATE(char, CHAR_MIN, CHAR_MAX)
SATURATE(uchar, 0, UCHAR_MAX)
SATURATE(short, SHRT_MIN, SHRT_MAX)
SATURATE(ushort, 0, USHRT_MAX)
SATURATE(int, INT_MIN, INT_MAX)
SATURATE(uint, 0, UINT_MAX)
SATURATE(long, LONG_MIN, LONG_MAX)
SATURATE(ulong, 0, ULONG_MAX)
#endif
