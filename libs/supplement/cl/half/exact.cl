// The functions on half that float would get wrong, or only make slower.

#define HALF_SIGN ((ushort)0x8000)
#define HALF_MAGNITUDE ((ushort)0x7fff)
#define HALF_QUIET_NAN ((ushort)0x7e00)

// Float would round twice. Double is inexact only where the product is too small
// to bring the sum near a tie.
BUILTIN half fma(half x, half y, half z) {
#if __CUDA_ARCH__ >= 530 || (defined(__AMDGCN__) && !defined(__GFX6__) && !defined(__GFX7__))
  return __builtin_fmaf16(x, y, z);
#else
  return __builtin_fma((double)x, (double)y, (double)z);
#endif
}
VECTORIZE3(half, fma, half)

#if __clang_major__ >= 23 // The others may change the sign of a zero: see clang-minimum-of-zero.
BUILTIN half fmin(half x, half y) { return __builtin_elementwise_minimumnum(x, y); }
BUILTIN half fmax(half x, half y) { return __builtin_elementwise_maximumnum(x, y); }
#else
BUILTIN half fmin(half x, half y) { return __builtin_fminf16(x, y); }
BUILTIN half fmax(half x, half y) { return __builtin_fmaxf16(x, y); }
#endif
VECTORIZE2(half, fmin, half, half)
VECTORIZE2(half, fmax, half, half)

BUILTIN half nextafter(half x, half y) {
  if (x != x || y != y)
    return x + y;
  if (x == y)
    return y;
  if (x == 0)
    return as_half((ushort)((as_ushort(y) & HALF_SIGN) | 1));
  return step_magnitude(x, (x < y) == (x > 0) ? 1 : -1);
}
VECTORIZE2(half, nextafter, half, half)

// Scaling by 2^64 takes any half out of range, and is exact in float.
BUILTIN half ldexp(half x, int n) {
  n = n < -64 ? -64 : n > 64 ? 64 : n;
  return widen(x) * as_float((n + FLT_MAX_EXP - 1) << (FLT_MANT_DIG - 1));
}
VECTORIZE2(half, ldexp, half, int)

#define ELEMENTWISE(N, _)                                                                        \
  BUILTIN half##N fabs(half##N x) { return as_half##N((ushort##N)(as_ushort##N(x) & HALF_MAGNITUDE)); } \
  BUILTIN half##N copysign(half##N x, half##N y) {                                               \
    return as_half##N((ushort##N)(as_ushort##N(fabs(x)) | (as_ushort##N(y) & HALF_SIGN)));       \
  }                                                                                              \
  BUILTIN half##N nan(ushort##N code) {                                                          \
    return as_half##N((ushort##N)((code & HALF_MAGNITUDE) | HALF_QUIET_NAN));                    \
  }                                                                                              \
  BUILTIN half##N mad(half##N x, half##N y, half##N z) { return x * y + z; }                     \
  BUILTIN half##N min(half##N x, half##N y) { return fmin(x, y); }                               \
  BUILTIN half##N max(half##N x, half##N y) { return fmax(x, y); }                               \
  BUILTIN half##N clamp(half##N x, half##N low, half##N high) { return fmin(fmax(x, low), high); }
EACH_WIDTH(ELEMENTWISE, )

#define WITH_SCALAR(N, f, T) \
  BUILTIN half##N f(half##N x, T y) { return f(x, (T##N)y); }
EACH_VECTOR(WITH_SCALAR, fmin, half)
EACH_VECTOR(WITH_SCALAR, fmax, half)
EACH_VECTOR(WITH_SCALAR, min, half)
EACH_VECTOR(WITH_SCALAR, max, half)
EACH_VECTOR(WITH_SCALAR, ldexp, int)

#define CLAMP_TO_SCALARS(N, _) \
  BUILTIN half##N clamp(half##N x, half low, half high) { return fmin(fmax(x, low), high); }
EACH_VECTOR(CLAMP_TO_SCALARS, )
