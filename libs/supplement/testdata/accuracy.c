// Measures each function of accuracy.h against the C library's long double.
// Usage: accuracy SAMPLES STRIDE. An inexact function of one float also gets every STRIDEth float.
// Prints a line "id limit worst-error x y z n" for each kind of case.

#define _GNU_SOURCE
#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef long double real;
_Static_assert(LDBL_MANT_DIG > DBL_MANT_DIG, "the reference must be wider than double");

struct format {
  int digits, min_exponent, max_exponent;
};
static const struct format half_format = {11, -14, 15}, float_format = {24, -126, 127},
                           double_format = {53, -1022, 1023};

static real ulp_at(real x, const struct format *f) {
  int exponent = x == 0 || ilogbl(x) < f->min_exponent ? f->min_exponent : ilogbl(x);
  return ldexpl(1, exponent - f->digits + 1);
}

static real round_to(real x, const struct format *f, real (*rounding)(real)) {
  if (!isfinite(x))
    return x;
  real ulp = ulp_at(x, f), rounded = rounding(x / ulp) * ulp;
  real largest = ldexpl(2 - ldexpl(2, -f->digits), f->max_exponent);
  if (fabsl(rounded) <= largest)
    return rounded;
  bool rounds_away = rounding(copysignl(0.75, x)) != 0;
  return copysignl(rounds_away ? INFINITY : largest, x);
}

// References for what C lacks, from the OpenCL C specification.

static real to_half(real x, real (*rounding)(real)) { return round_to(x, &half_format, rounding); }
static real saturate(real x, real low, real high) { return isnan(x) ? 0 : fminl(fmaxl(x, low), high) + 0; }

static real sinpi_reference(real x) {
  real r = remainderl(x, 2);
  if (r == rintl(r))
    return copysignl(0, x);
  return sinl(M_PIl * (fabsl(r) > 0.5 ? copysignl(1, r) - r : r));
}
static real cospi_reference(real x) { return sinl(M_PIl * (0.5 - fabsl(remainderl(x, 2)))); }
#define sinpil sinpi_reference
#define cospil cospi_reference
#define tanpil(x) (sinpil(x) / cospil(x))

static real powr_reference(real x, real y) {
  bool indeterminate = (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
  return x < 0 || isnan(x) || isnan(y) || indeterminate ? NAN : powl(fabsl(x), y);
}
#define powrl powr_reference

static real rootn_reference(real x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0))
    return NAN;
  return copysignl(powl(fabsl(x), 1.0L / n), n % 2 ? x : 1);
}
#define rootnl rootn_reference

static real gamma_sign(real x) { return isnan(x) || (x <= 0 && x == floorl(x)) ? 0 : x > 0 || fmodl(floorl(x), 2) == 0 ? 1 : -1; }

static real next_half(real x, real y) {
  if (isnan(x) || isnan(y) || x == y)
    return isnan(x) ? x : y;
  if (isinf(x))
    return copysignl(65504, x);
  return y > x ? to_half(x + 0x1p-30, ceill) : to_half(x - 0x1p-30, floorl);
}

// In long double, the difference would be rounded twice.
static real fract_reference(double x, double below_one) {
  if (x == 0 || !isfinite(x))
    return isnan(x) ? x : copysignl(0, x);
  return fmin(x - floor(x), below_one);
}

// Arguments.

static uint64_t state;
static uint64_t random_bits(void) { return (state = state * 6364136223846793005 + 1442695040888963407) >> 11; }
static int random_between(int low, int high) { return low + (int)((random_bits() >> 20) % (high - low + 1)); }
static real random_fraction(void) { return ldexpl(random_bits(), -53); }

static real half_with_bits(int bits) {
  int exponent = bits >> 10 & 31, fraction = bits & 1023;
  real magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                   : exponent == 0 ? ldexpl(fraction, -24)
                                   : ldexpl(1024 + fraction, exponent - 25);
  return bits >> 15 ? -magnitude : magnitude;
}

enum { SPECIALS = 24 };
static real special(int i, const struct format *f) {
  real smallest = ulp_at(0, f), largest = round_to(LDBL_MAX, f, truncl);
  real magnitudes[SPECIALS / 2] = {
      0, smallest, ldexpl(1, f->min_exponent), 0.5, 1, 1.5, 2, 3, ldexpl(1, f->digits) - 1, largest, INFINITY, NAN};
  return i % 2 ? -magnitudes[i / 2] : magnitudes[i / 2];
}

static real random_magnitude(const struct format *f) {
  switch (random_between(0, 4)) {
  case 0: // Anywhere, denormals included.
    return ldexpl(1 + random_fraction(), random_between(f->min_exponent - f->digits, f->max_exponent));
  case 1: // Near a multiple of 1/2, where many functions have a zero or a pole.
    return random_between(0, 8) / 2.0L + ldexpl(random_fraction() - 0.5, -random_between(0, f->digits));
  case 2: { // At or next to a half, or a tie between two.
    real x = half_with_bits(random_between(1, 0x7bff));
    x += random_between(0, 1) * ulp_at(x, &half_format) / 2;
    return x + random_between(-1, 1) * ulp_at(x, f);
  }
  default:
    return ldexpl(1 + random_fraction(), random_between(-6, 9));
  }
}

static real random_value(const struct format *f) {
  return round_to(random_magnitude(f), f, rintl) * (random_between(0, 1) ? 1 : -1);
}

static int random_int(void) {
  int bound = 1 << random_between(1, 18);
  return random_between(0, 50) ? random_between(-bound, bound) : random_between(0, 1) ? INT32_MAX : INT32_MIN;
}

// Measuring.

enum arity { ONE, MANY };
struct check {
  const char *id;
  const struct format *argument, *result;
  enum arity arity;
  double (*device)(double, double, double, int);
  real (*reference)(real, real, real, int);
  double limit;
};

#define CHECK(id, ARGUMENT, RESULT, arity, call, reference, limit) \
  double id(double, double, double, int);                          \
  static real id##reference_(real x, real y, real z, int n) {      \
    real second;                                                   \
    int k;                                                         \
    return reference;                                              \
  }
#include "accuracy.h"
#undef CHECK

static const struct check checks[] = {
#define CHECK(id, ARGUMENT, RESULT, arity, call, reference, limit) \
  {#id, &ARGUMENT##_format, &RESULT##_format, arity, id, id##reference_, limit},
#include "accuracy.h"
};

// A wrong special value, sign of zero or tie counts as an infinite error.
static real error_in_ulp(real got, real exact, const struct check *c) {
  real nearest = round_to(exact, c->result, rintl);
  if (isnan(got) || isnan(exact))
    return isnan(got) && isnan(exact) ? 0 : INFINITY;
  if (got == 0 && exact == 0)
    return !signbit(got) == !signbit(exact) ? 0 : INFINITY;
  if (isinf(got) && got == nearest)
    return 0;
  if (isinf(exact) || (c->limit == 0.5 && got != nearest))
    return INFINITY;
  if (isinf(got))
    got = copysignl(ldexpl(2, c->result->max_exponent), got);
  return fabsl(got - exact) / ulp_at(exact, c->result);
}

struct worst {
  real error, x, y, z;
  int n;
};

// Each kind of case is reported apart, so that a fault in one does not hide the others.
// OpenCL lets float denormals be flushed to zero.
enum kind { ORDINARY, SPECIAL, DENORMAL, KINDS };
static const char *const kind_names[] = {"ordinary", "special", "denormal"};

static bool is_float_denormal(real x) { return x != 0 && fabsl(x) < FLT_MIN; }
static bool is_special(real x) { return x == 0 || !isfinite(x); }

static enum kind kind_of(const struct check *c, struct worst w, real exact) {
  if (c->result == &float_format && (is_float_denormal(w.x) || is_float_denormal(w.y) ||
                                     is_float_denormal(w.z) || is_float_denormal(exact)))
    return DENORMAL;
  return is_special(w.x) || is_special(exact) || (c->arity == MANY && is_special(w.y)) ? SPECIAL : ORDINARY;
}

// These are of instructions.c or vulkan.c.
extern int approximations, upper_ends;
extern bool flushes;

// A device that flushes may take any float denormal for zero, and return zero for one.
static real error_if_flushed(real got, const struct check *c, struct worst w) {
  real least = INFINITY;
  for (int set = 0; set < 8; set++) {
    real x[] = {w.x, w.y, w.z};
    for (int i = 0; i < 3; i++)
      x[i] *= !(set >> i & 1 && is_float_denormal(x[i]));
    real exact = c->reference(x[0], x[1], x[2], w.n);
    bool may_vanish = c->result == &float_format && fabsl(exact) < FLT_MIN * (1 + c->limit * FLT_EPSILON);
    least = fminl(least, got == 0 && may_vanish ? 0 : error_in_ulp(got, exact, c));
  }
  return least;
}

// Tries each end of each approximation's error with each of the others'.
static void try(const struct check *c, struct worst w, struct worst worst[KINDS]) {
  real exact = c->reference(w.x, w.y, w.z, w.n);
  enum kind kind = kind_of(c, w, exact);
  upper_ends = 0;
  do {
    approximations = 0;
    real got = c->device(w.x, w.y, w.z, w.n);
    w.error = error_in_ulp(got, exact, c);
    if (flushes && c->argument == &float_format && w.error > worst[kind].error)
      w.error = error_if_flushed(got, c, w);
    if (w.error > worst[kind].error)
      worst[kind] = w;
  } while (++upper_ends < 1 << approximations);
}

#ifndef HALF_STRIDE
#define HALF_STRIDE 1
#endif

static void measure(const struct check *c, int samples, int stride) {
  bool every_half = c->arity == ONE && c->argument == &half_format;
  struct worst worst[KINDS] = {0};
  state = 1;
  for (int i = 0; i < (every_half ? 1 << 16 : samples); i++) {
    if (every_half && (i & 1023) % HALF_STRIDE != 0)
      continue;
    struct worst w = {.x = every_half ? half_with_bits(i) : random_value(c->argument)};
    if (c->arity == MANY)
      w.y = random_value(c->argument), w.z = random_value(c->argument), w.n = random_int();
    if (!every_half && i < SPECIALS * SPECIALS) {
      w.x = special(i % SPECIALS, c->argument);
      if (c->arity == MANY)
        w.y = special(i / SPECIALS, c->argument), w.n = i / SPECIALS - SPECIALS / 2;
    }
    try(c, w, worst);
  }
  if (c->limit > 0.5 && c->arity == ONE && c->argument == &float_format)
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += stride)
      try(c, (struct worst){.x = (union { uint32_t bits; float x; }){bits}.x}, worst);
  for (int kind = 0; kind < KINDS; kind++) {
    struct worst w = worst[kind];
    printf("%s%s %g %.4Lg %a %a %a %d\n", c->id, kind_names[kind], c->limit, w.error, (double)w.x,
           (double)w.y, (double)w.z, w.n);
  }
}

int main(int argc, char **argv) {
  for (size_t i = 0; i < sizeof checks / sizeof *checks; i++)
    measure(&checks[i], atoi(argv[1]), atoi(argv[2]));
}
