// fract. libclc's and ROCm's give +0 for -0, and for minus infinity.

#define PARTS(N, T) IMPORT T##N floor(T##N), fabs(T##N), fmin(T##N, T##N), copysign(T##N, T##N);
EACH_WIDTH(PARTS, half) EACH_WIDTH(PARTS, float) EACH_WIDTH(PARTS, double)

#if defined(ERRATUM_LIBCLC_FRACT) || defined(ERRATUM_ROCM_FRACT)
// Rounding must not carry a fraction up to 1.
#define FRACT_TO(SPACE, V, BELOW_ONE)                                          \
  BUILTIN V fract(V x, SPACE V *out) {                                         \
    V whole = floor(x), part = fmin(x - whole, (V)BELOW_ONE);                  \
    *out = whole;                                                              \
    part = x != x ? x : part;                                                  \
    return x == (V)0 || fabs(x) == (V)INFINITY ? copysign((V)0, x) : part;     \
  }
#define FRACT(N, T, BELOW_ONE) EACH_WRITABLE_SPACE(FRACT_TO, T##N, BELOW_ONE)
EACH_WIDTH(FRACT, half, 0x1.ffcp-1h)
EACH_WIDTH(FRACT, float, 0x1.fffffep-1f)
EACH_WIDTH(FRACT, double, 0x1.fffffffffffffp-1)
#endif
