// What NVIDIA's maths is made of: the hardware's approximations, and polynomials.
//
// The functions must keep their bounds for any result that the PTX manual allows these instructions,
// and stay right if a product is fused into a sum, or if denormals are flushed.

// These flush denormals, and so are one machine instruction each.
#define HARDWARE_EXP2 __nvvm_ex2_approx_ftz_f     // 2 ulp from the nearest float
#define HARDWARE_LOG2 __nvvm_lg2_approx_ftz_f     // 2^-22, absolute from 1/2 to 2 and else relative
#define HARDWARE_INVERSE __nvvm_rcp_approx_ftz_f  // 1 ulp from the nearest float
#define HARDWARE_SQRT __nvvm_sqrt_approx_ftz_f    // 2^-23, relative
#define HARDWARE_RSQRT __nvvm_rsqrt_approx_ftz_f  // 2^-22.9, relative

// POLYNOMIAL(x, c0, c1, ...) is c0 + c1 x + ..., in double. POLYNOMIAL_F is in float.
#define POLYNOMIAL(...) HORNER(__builtin_fma, __VA_ARGS__)
#define POLYNOMIAL_F(...) HORNER(__builtin_fmaf, __VA_ARGS__)

// x + x z tail. The added zero keeps the sign of an x of -0.
HELPER float odd_series(float x, float z, float tail) { return fused(fused(z, tail, 0.0f), x, x); }

// What rounding a constant to float takes from it.
#define BEYOND_FLOAT(c) ((float)((c) - (float)(c)))

// A sum with one of these is rounded to a whole number, which its low bits then hold.
#define ROUNDER_F 0x1.8p23f
#define ROUNDER 0x1.8p52

// Unlike fmin, this keeps a NaN.
#define AT_MOST(x, bound) ((x) > (bound) ? (bound) : (x))

// These two are for a divisor between 2^-126 and 2^126.
HELPER float plain_quotient(float x, float y) { return x * HARDWARE_INVERSE(y); }
HELPER double plain_inverse(double x) {
  double y = HARDWARE_INVERSE(x), error = fused(-x, y, 1.0);
  return fused(fused(error, error, error), y, y);
}

// The square root of 0 or of a finite x from 2^-100, all but correctly rounded, by one of Newton's steps.
HELPER float refined_root(float x) {
  float inverse = HARDWARE_RSQRT(__builtin_fmaxf(x, FLT_MIN)), root = x * inverse;
  return fused(fused(-root, root, x), 0.5f * inverse, root);
}
