// Conversions to and from half.

// widen is exact; narrow rounds to nearest.
HELPER float widen(half x) { return x; }
HELPER half narrow(float x) { return x; }
#define WIDEN_AND_NARROW(N, _)                                                       \
  HELPER float##N widen(half##N x) { return __builtin_convertvector(x, float##N); } \
  HELPER half##N narrow(float##N x) { return __builtin_convertvector(x, half##N); }
EACH_VECTOR(WIDEN_AND_NARROW, )

#define EACH_ROUNDING(M, ...) \
  M(, __VA_ARGS__) M(_rte, __VA_ARGS__) M(_rtz, __VA_ARGS__) M(_rtp, __VA_ARGS__) M(_rtn, __VA_ARGS__)

// Every half is a float, so libclc's conversions from float give the same results.
#define FROM_HALF(N, T, suffix)                 \
  IMPORT T##N convert_##T##N##suffix(float##N); \
  BUILTIN T##N convert_##T##N##suffix(half##N x) { return convert_##T##N##suffix(widen(x)); }
#define HALF_TO_INTEGER(mode, T) EACH_WIDTH(FROM_HALF, T, mode)
#define HALF_TO_INTEGERS(T, _) EACH_ROUNDING(HALF_TO_INTEGER, T)
EACH_INTEGER(HALF_TO_INTEGERS, )

// Conversions that are exact, or round to nearest, are casts.
#define CAST_VECTOR(N, TO, FROM, mode) \
  BUILTIN TO##N convert_##TO##N##mode(FROM##N x) { return __builtin_convertvector(x, TO##N); }
#define CAST(mode, TO, FROM)                          \
  BUILTIN TO convert_##TO##mode(FROM x) { return x; } \
  EACH_VECTOR(CAST_VECTOR, TO, FROM, mode)
EACH_ROUNDING(CAST, float, half)
EACH_ROUNDING(CAST, double, half)
EACH_ROUNDING(CAST, half, half)
EACH_ROUNDING(CAST, half, char)
EACH_ROUNDING(CAST, half, uchar)

// The other modes round to nearest, and step back if that went the wrong way.
// Halves of one sign are ordered as their bits are, infinity included.
HELPER half step_magnitude(half x, int by) { return as_half((short)(as_short(x) + by)); }
#define DIRECTED(T)                                                                  \
  HELPER half round_rtz(T x) {                                                       \
    half nearest = x;                                                                \
    return step_magnitude(nearest, (x < 0 ? nearest < x : nearest > x) ? -1 : 0);    \
  }                                                                                  \
  HELPER half round_rtp(T x) {                                                       \
    half nearest = x;                                                                \
    return step_magnitude(nearest, nearest < x ? (x < 0 ? -1 : 1) : 0);              \
  }                                                                                  \
  HELPER half round_rtn(T x) {                                                       \
    half nearest = x;                                                                \
    return step_magnitude(nearest, nearest > x ? (x < 0 ? 1 : -1) : 0);              \
  }
DIRECTED(float)
DIRECTED(double)

#define SPLIT_TO_HALF(N, L, H, LO, HI, T, mode)                          \
  BUILTIN half##N convert_half##N##mode(T##N x) {                        \
    return (half##N)(convert_half##LO##mode(x.L), convert_half##HI##mode(x.H)); \
  }
#define ROUND_TO_HALF(mode, T, VIA)                                     \
  BUILTIN half convert_half##mode(T x) { return round##mode((VIA)x); }  \
  SPLIT_TO_HALF(2, lo, hi, , , T, mode) SPLIT_TO_HALF(3, s01, s2, 2, , T, mode) \
  SPLIT_TO_HALF(4, lo, hi, 2, 2, T, mode) SPLIT_TO_HALF(8, lo, hi, 4, 4, T, mode) \
  SPLIT_TO_HALF(16, lo, hi, 8, 8, T, mode)
#define TO_HALF(T, VIA)                  \
  CAST(, half, T) CAST(_rte, half, T)    \
  ROUND_TO_HALF(_rtz, T, VIA) ROUND_TO_HALF(_rtp, T, VIA) ROUND_TO_HALF(_rtn, T, VIA)

// An integer that float cannot hold is far beyond half's range, so it is not rounded twice.
TO_HALF(short, float) TO_HALF(ushort, float)
TO_HALF(int, float) TO_HALF(uint, float)
TO_HALF(long, float) TO_HALF(ulong, float)
TO_HALF(float, float) TO_HALF(double, double)
