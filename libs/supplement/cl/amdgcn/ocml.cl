// The functions of ROCm's libraries that other compilers' IR calls, and that OpenCL C has under other names.
// This file comes before any other declares those names, and so sees all their overloads.

#define OCML(M, ...) M(float, _f32, __VA_ARGS__) M(double, _f64, __VA_ARGS__) M(half, _f16, __VA_ARGS__)
#define OCML_UNARY(T, end, name, builtin) UNMANGLED T __ocml_##name##end(T x) { return builtin(x); }
#define OCML_TEST(T, end, name) UNMANGLED int __ocml_##name##end(T x) { return name(x); }
#define OCML_BINARY(T, end, name) UNMANGLED T __ocml_##name##end(T x, T y) { return name(x, y); }
#define OCML_SCALED(T, end, name, builtin) UNMANGLED T __ocml_##name##end(T x, int n) { return builtin(x, n); }
#define OCML_OTHERS(T, end, ...)                                                                   \
  UNMANGLED T __ocml_fma##end(T x, T y, T z) { return fma(x, y, z); }                              \
  UNMANGLED int __ocml_ilogb##end(T x) { return ilogb(x); }                                        \
  UNMANGLED T __ocml_frexp##end(T x, private int *exponent) { return frexp(x, exponent); }         \
  UNMANGLED T __ocml_modf##end(T x, private T *whole) { return modf(x, whole); }                   \
  UNMANGLED T __ocml_remquo##end(T x, T y, private int *quotient) { return remquo(x, y, quotient); } \
  UNMANGLED T __ocml_sincos##end(T x, private T *cosine) { return sincos(x, cosine); }             \
  UNMANGLED T __ocml_sincospi##end(T x, private T *cosine) { return *cosine = cospi(x), sinpi(x); }
#define OCML1(name) OCML(OCML_UNARY, name, name)
#define OCML2(name) OCML(OCML_BINARY, name)

OCML1(acos) OCML1(acosh) OCML1(asin) OCML1(asinh) OCML1(atan) OCML1(atanh) OCML1(cbrt) OCML1(ceil)
OCML1(cos) OCML1(cosh) OCML1(cospi) OCML1(erf) OCML1(erfc) OCML1(exp) OCML1(exp10) OCML1(exp2)
OCML1(expm1) OCML1(fabs) OCML1(floor) OCML1(lgamma) OCML1(log) OCML1(log10) OCML1(log1p) OCML1(log2)
OCML1(logb) OCML1(rint) OCML1(round) OCML1(rsqrt) OCML1(sin) OCML1(sinh) OCML1(sinpi) OCML1(sqrt)
OCML1(tan) OCML1(tanh) OCML1(tgamma) OCML1(trunc)
OCML2(atan2) OCML2(copysign) OCML2(fdim) OCML2(fmax) OCML2(fmin) OCML2(fmod) OCML2(hypot)
OCML2(nextafter) OCML2(pow) OCML2(remainder)
OCML(OCML_UNARY, nearbyint, rint)
OCML(OCML_SCALED, ldexp, ldexp) OCML(OCML_SCALED, scalbn, ldexp) OCML(OCML_SCALED, pown, pown)
OCML(OCML_TEST, isfinite) OCML(OCML_TEST, isinf) OCML(OCML_TEST, isnan) OCML(OCML_TEST, signbit)
OCML(OCML_OTHERS, )

#define OCML_NATIVE(name) OCML_UNARY(float, _f32, native_##name, native_##name)
OCML_NATIVE(cos) OCML_NATIVE(exp) OCML_NATIVE(exp2) OCML_NATIVE(exp10) OCML_NATIVE(log) OCML_NATIVE(log2)
OCML_NATIVE(log10) OCML_NATIVE(recip) OCML_NATIVE(rsqrt) OCML_NATIVE(sin) OCML_NATIVE(sqrt)

#define OCKL_LAUNCH(name) UNMANGLED size_t __ockl_##name(uint dim) { return name(dim); }
OCKL_LAUNCH(get_global_id) OCKL_LAUNCH(get_global_offset) OCKL_LAUNCH(get_global_size) OCKL_LAUNCH(get_group_id)
OCKL_LAUNCH(get_local_id) OCKL_LAUNCH(get_local_size) OCKL_LAUNCH(get_num_groups)
UNMANGLED uint __ockl_get_work_dim(void) { return get_work_dim(); }
UNMANGLED uint __ockl_lane_u32(void) { return get_sub_group_local_id(); }

#define OCKL_INTEGER(T, end) UNMANGLED T __ockl_mul_hi##end(T x, T y) { return mul_hi(x, y); }
OCKL_INTEGER(int, _i32) OCKL_INTEGER(uint, _u32) OCKL_INTEGER(long, _i64) OCKL_INTEGER(ulong, _u64)
UNMANGLED int __ockl_mul24_i32(int x, int y) { return (uint)(x << 8 >> 8) * (y << 8 >> 8); }
UNMANGLED uint __ockl_mul24_u32(uint x, uint y) { return (x & 0xffffff) * (y & 0xffffff); }
