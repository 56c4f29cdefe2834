// The functions of libdevice that OpenCL C has under other names, or nearly.

// M(T, suffix, ...) for each floating type, with the end of its functions' names.
#define EACH_FLOAT(M, ...) M(float, f, __VA_ARGS__) M(double, , __VA_ARGS__)

#define UNARY(T, f, name, builtin) UNMANGLED T __nv_##name##f(T x) { return builtin(x); }
#define BINARY(T, f, name, U, builtin) UNMANGLED T __nv_##name##f(T x, U y) { return builtin(x, y); }
#define SAME1(name) EACH_FLOAT(UNARY, name, name)
#define SAME2(name) BINARY(float, f, name, float, name) BINARY(double, , name, double, name)

SAME1(acos) SAME1(acosh) SAME1(asin) SAME1(asinh) SAME1(atan) SAME1(atanh) SAME1(cbrt) SAME1(ceil)
SAME1(cos) SAME1(cosh) SAME1(cospi) SAME1(erf) SAME1(erfc) SAME1(exp) SAME1(exp10) SAME1(exp2)
SAME1(expm1) SAME1(fabs) SAME1(floor) SAME1(lgamma) SAME1(log10) SAME1(log1p) SAME1(log2) SAME1(logb)
SAME1(rint) SAME1(round) SAME1(sin) SAME1(sinh) SAME1(tan) SAME1(tanh) SAME1(tgamma) SAME1(trunc)
SAME2(atan2) SAME2(copysign) SAME2(fdim) SAME2(fmax) SAME2(fmin) SAME2(fmod) SAME2(hypot)
SAME2(nextafter) SAME2(pow) SAME2(remainder)
EACH_FLOAT(UNARY, nearbyint, rint)
EACH_FLOAT(BINARY, ldexp, int, ldexp)
EACH_FLOAT(BINARY, scalbn, int, ldexp)
EACH_FLOAT(BINARY, powi, int, pown)

#define OTHERS(T, f, ...)                                                                            \
  UNMANGLED T __nv_fma##f(T x, T y, T z) { return fused(x, y, z); }                                  \
  UNMANGLED T __nv_nan##f(const char *tag) { return NAN; }                                           \
  UNMANGLED int __nv_ilogb##f(T x) { return x == 0 || x != x ? INT_MIN : ilogb(x); }                 \
  UNMANGLED T __nv_frexp##f(T x, int *exponent) { return frexp(x, exponent); }                       \
  UNMANGLED T __nv_modf##f(T x, T *whole) { return modf(x, whole); }                                 \
  UNMANGLED T __nv_remquo##f(T x, T y, int *quotient) { return remquo(x, y, quotient); }             \
  UNMANGLED void __nv_sincos##f(T x, T *sine, T *cosine) { *sine = sincos(x, cosine); }              \
  UNMANGLED void __nv_sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); } \
  UNMANGLED T __nv_norm##f(int count, const T *x) { return length_of(count, x); }                    \
  UNMANGLED T __nv_rnorm##f(int count, const T *x) { return 1 / length_of(count, x); }

// An infinite part decides the length, even beside a NaN. No float's square overflows a double.
#define LENGTH_OF(T, ...)                                                \
  HELPER double length_of(int count, const T *x) {                       \
    double largest = 0, sum = 0;                                         \
    for (int i = 0; i < count; i++)                                      \
      largest = fmax(largest, (double)fabs(x[i]));                       \
    double scale = largest > 0x1p500 ? 0x1p-600 : largest < 0x1p-500 ? 0x1p600 : 1; \
    for (int i = 0; i < count; i++)                                      \
      sum = fused(x[i] * scale, x[i] * scale, sum);                      \
    return largest == INFINITY ? largest : sqrt(sum) / scale;            \
  }
EACH_FLOAT(LENGTH_OF, )
EACH_FLOAT(OTHERS, )

UNMANGLED int __nv_finitef(float x) { return __builtin_isfinite(x); }
UNMANGLED int __nv_isfinited(double x) { return __builtin_isfinite(x); }
UNMANGLED int __nv_isnanf(float x) { return x != x; }
UNMANGLED int __nv_isnand(double x) { return x != x; }
UNMANGLED int __nv_signbitf(float x) { return as_int(x) < 0; }
UNMANGLED int __nv_signbitd(double x) { return as_long(x) < 0; }

#define FAST(name) UNARY(float, f, fast_##name, native_##name)
FAST(cos) FAST(exp) FAST(exp10) FAST(log) FAST(log10) FAST(log2) FAST(sin) FAST(tan)
UNARY(float, f, fast_tanh, tanh)
BINARY(float, f, fast_fdivide, float, native_divide)
BINARY(float, f, fast_pow, float, native_powr)
UNMANGLED void __nv_fast_sincosf(float x, float *sine, float *cosine) { *sine = native_sin(x), *cosine = native_cos(x); }
