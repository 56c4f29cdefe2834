// The built-ins that idioms call, each as plainly as it can be written. They trap where OpenCL leaves the result open.
#define REQUIRE(x) if (!(x)) __builtin_trap()
#define BITS(T) (8 * (int)sizeof(T))
#define MAX(T) ((T)-1 < 0 ? (T)(~0UL >> (65 - BITS(T))) : (T)-1)
#define MIN(T) ((T)~MAX(T))
#define LIMIT(T, x) ((x) < MIN(T) ? MIN(T) : (x) > MAX(T) ? MAX(T) : (T)(x))
#define WIDE(x) ((__int128)(x))

#define LANES(R, N, x) { R##N r = 0; for (int i = 0; i < N; i++) r[i] = x; return r; }
#define LANES1(N, R, f, T) FUNCTION R##N f(T##N a) LANES(R, N, f(a[i]))
#define LANES2(N, R, f, T, U) FUNCTION R##N f(T##N a, U##N b) LANES(R, N, f(a[i], b[i]))
#define LANES3(N, f, T) FUNCTION T##N f(T##N a, T##N b, T##N c) LANES(T, N, f(a[i], b[i], c[i]))
#define TRUTHS(N, R, f, T) FUNCTION R##N f(T##N a) LANES(R, N, -f(a[i]))
#define UNARY(R, f, T, ...) FUNCTION R f(T a) { __VA_ARGS__; } WIDTHS(LANES1, R, f, T)
#define BINARY(R, f, T, U, ...) FUNCTION R f(T a, U b) { __VA_ARGS__; } WIDTHS(LANES2, R, f, T, U)
#define TERNARY(f, T, ...) FUNCTION T f(T a, T b, T c) { __VA_ARGS__; } WIDTHS(LANES3, f, T)
#define TEST(R, f, T, x) FUNCTION int f(T a) { return x; } WIDTHS(TRUTHS, R, f, T)

#define INTEGER(T, U) \
  UNARY(T, number, T, return a) \
  UNARY(U, abs, T, return a < 0 ? -WIDE(a) : a) \
  UNARY(T, popcount, T, return __builtin_popcountl((U)a)) \
  UNARY(T, clz, T, return a ? __builtin_clzl((U)a) - 64 + BITS(T) : BITS(T)) \
  UNARY(T, ctz, T, return a ? __builtin_ctzl(a) : BITS(T)) \
  BINARY(T, min, T, T, return a < b ? a : b) \
  BINARY(T, max, T, T, return a > b ? a : b) \
  BINARY(U, abs_diff, T, T, return a < b ? WIDE(b) - a : WIDE(a) - b) \
  BINARY(T, add_sat, T, T, return LIMIT(T, WIDE(a) + b)) \
  BINARY(T, sub_sat, T, T, return LIMIT(T, WIDE(a) - b)) \
  BINARY(T, hadd, T, T, return (WIDE(a) + b) >> 1) \
  BINARY(T, rhadd, T, T, return (WIDE(a) + b + 1) >> 1) \
  BINARY(T, mul_hi, T, T, return (unsigned __int128)a * b >> BITS(T)) \
  BINARY(T, rotate, T, T, int n = (U)b % BITS(T); return n ? (ulong)(U)a << n | (U)a >> (BITS(T) - n) : a) \
  TERNARY(mad_hi, T, return (ulong)mul_hi(a, b) + c) \
  TERNARY(bitselect, T, return a & ~c | b & c)
INTEGERS(INTEGER)

FUNCTION int mul24(int a, int b) { return a * b; }
FUNCTION uint mad24(uint a, uint b, uint c) { REQUIRE((a | b) >> 24 == 0); return a * b + c; }
#define UPSAMPLE(R, T, U) FUNCTION R upsample(T a, U b) { return (ulong)a << BITS(T) | b; }
UPSAMPLE(int, short, ushort) UPSAMPLE(uint, ushort, ushort) UPSAMPLE(long, int, uint) UPSAMPLE(ulong, uint, uint)

static double power_of_positive(double x, double y) {
  int open = x == 0 && y == 0 || __builtin_isinf(x) && y == 0 || x == 1 && __builtin_isinf(y);
  return x < 0 || x != x || y != y || open ? __builtin_nan("") : __builtin_pow(__builtin_fabs(x), y);
}

static double root(double x, int n) {
  double size = n == 3 || n == -3 ? __builtin_pow(__builtin_cbrt(__builtin_fabs(x)), n / 3) : __builtin_pow(__builtin_fabs(x), 1.0 / n);
  return n == 0 || x < 0 && n % 2 == 0 ? __builtin_nan("") : n % 2 ? __builtin_copysign(size, x) : size;
}

// A double has room for each exact result of a narrower type, and for the fma of halves.
#define EXACT(T, f) UNARY(T, f, T, return __builtin_##f((double)a))
#define OPPOSITE_ZEROS (a == 0 && b == 0 && 1 / (double)a != 1 / (double)b)
#define FLOAT(T, S) \
  UNARY(T, number, T, REQUIRE(a == a); return a) \
  EXACT(T, fabs) EXACT(T, floor) EXACT(T, ceil) EXACT(T, trunc) EXACT(T, rint) EXACT(T, round) EXACT(T, sqrt) EXACT(T, exp2) EXACT(T, log2) \
  UNARY(T, rsqrt, T, return 1 / __builtin_sqrt((double)a)) \
  TEST(S, isnan, T, a != a) TEST(S, isinf, T, fabs(a) == INFINITY) TEST(S, isfinite, T, fabs(a) < INFINITY) TEST(S, isnormal, T, __builtin_isnormal(a)) \
  BINARY(T, fmin, T, T, REQUIRE(!OPPOSITE_ZEROS); return a != a || b < a ? b : a) \
  BINARY(T, fmax, T, T, REQUIRE(!OPPOSITE_ZEROS); return a != a || b > a ? b : a) \
  BINARY(T, copysign, T, T, REQUIRE(b == b); return __builtin_copysign(a, b)) \
  BINARY(T, fmod, T, T, return __builtin_fmod(a, b)) \
  BINARY(T, pow, T, T, return __builtin_pow(a, b)) \
  BINARY(T, powr, T, T, return power_of_positive(a, b)) \
  BINARY(T, ldexp, T, int, return __builtin_ldexp(a, b)) \
  BINARY(T, pown, T, int, return __builtin_pow(a, b)) \
  BINARY(T, rootn, T, int, return root(a, b)) \
  TERNARY(fma, T, return sizeof(T) == 4 ? __builtin_fmaf(a, b, c) : __builtin_fma(a, b, c))
FLOATS(FLOAT)

#define CONVERT_LANES(N, T, F, how) FUNCTION T##N convert_##T##N##how(F##N a) LANES(T, N, convert_##T##how(a[i]))
#define CONVERT(T, F, how, x) FUNCTION T convert_##T##how(F a) { return x; } WIDTHS(CONVERT_LANES, T, F, how)
#define FROM_INTEGERS(T, ...) CONVERT(T, char, __VA_ARGS__) CONVERT(T, uchar, __VA_ARGS__) CONVERT(T, short, __VA_ARGS__) CONVERT(T, ushort, __VA_ARGS__) \
  CONVERT(T, int, __VA_ARGS__) CONVERT(T, uint, __VA_ARGS__) CONVERT(T, long, __VA_ARGS__) CONVERT(T, ulong, __VA_ARGS__)
#define FROM_FLOATS(T, ...) CONVERT(T, half, __VA_ARGS__) CONVERT(T, float, __VA_ARGS__) CONVERT(T, double, __VA_ARGS__)
#define CASTS(T, ...) FROM_INTEGERS(T, , a) FROM_FLOATS(T, , a)
#define SATURATIONS(T, ...) FROM_INTEGERS(T, _sat, LIMIT(T, WIDE(a))) \
  FROM_FLOATS(T, _sat, a != a ? 0 : a <= (double)MIN(T) ? MIN(T) : a >= (double)MAX(T) ? MAX(T) : (T)a)
INTEGERS(CASTS) FLOATS(CASTS) INTEGERS(SATURATIONS)

#define ACCESS(N, T) \
  FUNCTION T##N vload##N(size_t n, const T *p) LANES(T, N, p[n * N + i]) \
  FUNCTION void vstore##N(T##N a, size_t n, T *p) { for (int i = 0; i < N; i++) p[n * N + i] = a[i]; }
#define ACCESSES(T, ...) WIDTHS(ACCESS, T)
INTEGERS(ACCESSES) FLOATS(ACCESSES)

FUNCTION void vstore_half(float a, size_t n, half *p) { p[n] = a; }
#define STORE_HALVES(N, f, step) FUNCTION void f##N(float##N a, size_t n, half *p) { for (int i = 0; i < N; i++) p[n * step(a) + i] = a[i]; }
#define COUNT(a) __builtin_vectorelements(a)
WIDTHS(STORE_HALVES, vstore_half, COUNT) WIDTHS(STORE_HALVES, vstorea_half, vec_step)
