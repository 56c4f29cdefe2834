// Host stand-ins for the GPUs' maths instructions.

#include <float.h>
#include <math.h>

float nvvm_sqrt_rn_f(float x) { return sqrtf(x); }
double nvvm_sqrt_rn_d(double x) { return sqrt(x); }

// These are better than the hardware, so they test only the code around them.
float nvvm_sin_approx_f(float x) { return sinf(x); }
float nvvm_cos_approx_f(float x) { return cosf(x); }
float nvvm_div_approx_f(float x, float y) { return x / y; }
float amdgcn_exp2_f32(float x) { return exp2f(x); }
double amdgcn_rsq_f64(double x) { return 1 / sqrtl(x); }

// The rest err by all that the PTX manual allows. Each counts itself in `approximations`, and the bit
// of that number in `upper_ends` says which way it errs. They are exact while that is negative.
int approximations, upper_ends = -1;
_Bool flushes; // never

static float at_an_end(double exact, double centre, double error) {
  if (upper_ends < 0 || centre == 0 && error == 0 || !isfinite(centre))
    return exact;
  double end = upper_ends >> approximations++ & 1 ? centre + error : centre - error;
  float y = fmax(-FLT_MAX, fmin(end, FLT_MAX));
  y = fabs(y - centre) > error ? nextafterf(y, centre) : y;
  return y * exact < 0 && fabs(exact) < FLT_MIN ? copysign(0, exact) : y;
}

static float within_ulp(double exact, int count) {
  float nearest = exact;
  return at_an_end(exact, nearest, exact == 0 ? 0 : ldexp(count, fmax(logb(exact), -126) - 23));
}
static float within_ratio(double exact, double bits) { return at_an_end(exact, exact, fabs(exact) * exp2(-bits)); }

// Just below 1, where even a double rounds to that, an ulp is half as large.
float nvvm_ex2_approx_f32(float x) { return x == 0 ? 1 : within_ulp(x < 0 ? fmin(exp2(x), 1 - DBL_EPSILON) : exp2(x), 2); }
float nvvm_lg2_approx_f(float x) { return x > 0.5 && x < 2 ? at_an_end(log2(x), log2(x), 0x1p-22) : within_ratio(log2(x), 22); }
float nvvm_sqrt_approx_f(float x) { return within_ratio(sqrt(x), 23); }
float nvvm_rsqrt_approx_f(float x) { return within_ratio(1 / sqrt(x), 22.9); }

static float flushed(float x) { return fabsf(x) < FLT_MIN ? copysignf(0, x) : x; }
float nvvm_ex2_approx_ftz_f32(float x) { return flushed(nvvm_ex2_approx_f32(flushed(x))); }
float nvvm_lg2_approx_ftz_f(float x) { return nvvm_lg2_approx_f(flushed(x)); }
float nvvm_sqrt_approx_ftz_f(float x) { return nvvm_sqrt_approx_f(flushed(x)); }
float nvvm_rsqrt_approx_ftz_f(float x) { return nvvm_rsqrt_approx_f(flushed(x)); }
float nvvm_rcp_approx_ftz_f(float x) { return flushed(within_ulp(1.0 / flushed(x), 1)); }
