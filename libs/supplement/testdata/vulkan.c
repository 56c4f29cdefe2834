// Host stand-ins for Vulkan's instructions, which take all the liberty that its specification gives them.

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <xmmintrin.h>

// As in instructions.c, each choice counts itself in `approximations`, and the bit of that number in `upper_ends` makes it.
int approximations, upper_ends;
static bool choose(void) { return upper_ends >> approximations++ & 1; }

static bool fuses;
bool flushes;

// A call of the library lies between these two.
enum { FLUSH_RESULTS_AND_OPERANDS = 0x8040 };
void enter_device(void) {
  fuses = choose(), flushes = choose();
  _mm_setcsr(_mm_getcsr() | (flushes ? FLUSH_RESULTS_AND_OPERANDS : 0));
}
void leave_device(void) { _mm_setcsr(_mm_getcsr() & ~FLUSH_RESULTS_AND_OPERANDS); }

#pragma STDC FP_CONTRACT OFF
float multiply_add_f32(float x, float y, float z) { return fuses ? fmaf(x, y, z) : x * y + z; }
double multiply_add_f64(double x, double y, double z) { return fuses ? fma(x, y, z) : x * y + z; }

static float flushed_half(float x) { return flushes && fabsf(x) < 0x1p-14f ? copysignf(0, x) : x; }
float fpext(_Float16 x) { return flushed_half(x); }
_Float16 fptrunc(float x) { return flushed_half(x); }

// What an instruction gives outside its domain.
#define UNDEFINED 12345

static float within_ulp(double exact, double count) {
  if (!(fabs(exact) >= 2 * FLT_MIN && fabs(exact) < FLT_MAX))
    return exact;
  double error = ldexp(count, ilogb(exact) - 23);
  float y = choose() ? exact + error : exact - error;
  return fabs(y - exact) > error ? nextafterf(y, exact) : y;
}

float divide(float x, float y) {
  bool is_beyond = isfinite(y) && y != 0 && (fabsf(y) < 0x1p-126f || fabsf(y) > 0x1p126f);
  return is_beyond ? UNDEFINED : within_ulp((double)x / y, 2.5);
}

#define OVERLOADED __attribute__((overloadable))
OVERLOADED float __spirv_glsl_InverseSqrt(float x) { return x >= FLT_MIN && x <= FLT_MAX ? within_ulp(1 / sqrt(x), 2) : UNDEFINED; }
OVERLOADED uint32_t mul_hi(uint32_t x, uint32_t y) { return (uint64_t)x * y >> 32; }
OVERLOADED uint64_t mul_hi(uint64_t x, uint64_t y) { return (unsigned __int128)x * y >> 64; }
uint32_t magnitude(int n) __asm("_Z3absi");
uint32_t magnitude(int n) { return n < 0 ? -n : n; }
