// Single-precision maths that maps to PTX instructions.
// For native_*, libclc emits LLVM intrinsics that the NVPTX back end cannot select.

#define UNARY(f, value)                  \
  BUILTIN float f(float x) { return value; } \
  VECTORIZE1(float, f, float)
#define BINARY(f, value)                          \
  BUILTIN float f(float x, float y) { return value; } \
  VECTORIZE2(float, f, float, float)

// Ptxas scales the operands of an instruction that keeps denormals.
#ifdef TRICC_FLUSHES
#define APPROXIMATE(name) __nvvm_##name##_approx_ftz_f
#else
#define APPROXIMATE(name) __nvvm_##name##_approx_f
#endif

UNARY(native_exp2, APPROXIMATE(ex2)(x))
UNARY(native_exp, native_exp2(x * M_LOG2E_F))
UNARY(native_exp10, native_exp2(x * (float)(M_LN10 / M_LN2)))
UNARY(native_log2, APPROXIMATE(lg2)(x))
UNARY(native_log, native_log2(x) * M_LN2_F)
UNARY(native_log10, native_log2(x) * (float)(M_LN2 / M_LN10))
BINARY(native_powr, native_exp2(y * native_log2(x)))
BINARY(native_divide, APPROXIMATE(div)(x, y))
UNARY(native_recip, native_divide(1.0f, x))
UNARY(native_sqrt, APPROXIMATE(sqrt)(x))
UNARY(native_rsqrt, APPROXIMATE(rsqrt)(x))
UNARY(native_sin, APPROXIMATE(sin)(x))
UNARY(native_cos, APPROXIMATE(cos)(x))
UNARY(native_tan, native_divide(native_sin(x), native_cos(x)))

// These instructions keep within the 8192 ulp of half_* everywhere. The others do not
// (lg2 near 1, sin near its zeros, div by a huge number), and are the full functions or libclc's.
UNARY(half_exp2, native_exp2(x))
UNARY(half_exp, native_exp(x))
UNARY(half_exp10, native_exp10(x))
UNARY(half_sqrt, native_sqrt(x))
UNARY(half_rsqrt, native_rsqrt(x))

// CUDA's guide states the 2 ulp for this instruction that OpenCL allows.
UNARY(rsqrt, native_rsqrt(x))

// By way of NVIDIA's libdevice this is sqrt.approx, even under
// -cl-fp32-correctly-rounded-divide-sqrt.
UNARY(sqrt, __nvvm_sqrt_rn_f(x))
