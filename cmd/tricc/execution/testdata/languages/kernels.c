// Valid as C and as C++. languages_test.go has what each kernel must compute.
#include <tricc/kernel.h>

#ifdef __cplusplus
#define KERNEL extern "C" __attribute__((device_kernel))
#else
#define KERNEL __attribute__((device_kernel))
#endif

// One function, and pointers into four kinds of memory.
static __attribute__((noinline)) int second(const int *p) { return p[1]; }

static const int table[] = {10, 20, 30, 40};
static const __constant int scales[] = {1, 2, 3, 4};
int offsets[] = {0, 1000};

KERNEL void memory(int *out, const int *in) {
  static __local int tile[65];
  size_t me = get_local_id(0), i = get_global_id(0);
  int own[] = {0, (int)i};
  tile[me + 1] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[i] = second((int *)&tile[63 - me]) + second(own) + second(&table[me % 3]) * scales[me % 4] + second(offsets);
}

struct settings { char step; double scale; short bias[3]; };

// The high half of `whole` lies in the padding of `sparse`.
union padded { struct { char tag; double wide; } sparse; long long whole; };
static __attribute__((noinline)) union padded same(union padded u) { return u; }

KERNEL void arguments(int *out, char c, struct settings s, long long big) {
  size_t i = get_global_id(0);
  union padded u;
  u.whole = big;
  s.step += i % 2;
  out[i] = c + s.step + (int)s.scale + s.bias[i % 3] + (int)(same(u).whole >> 32);
}

KERNEL void atomics(int *out, float *sum) {
  static __local int count;
  int i = get_global_id(0);
  if (get_local_id(0) == 0)
    count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&out[0], count);
  atomic_min(&out[1], 5 - i);
  atomic_max(&out[2], i);
  atomic_or(&out[3], 1 << i % 8);
  if (atomic_cmpxchg(&out[4], 0, 7) == 0)
    atomic_xchg(&out[5], 9);
  atomic_add(sum, 0.5f);
}

KERNEL void mathematics(float *x) {
  size_t i = get_global_id(0);
  int exponent;
  float fraction = frexpf(x[i], &exponent);
  x[i] = sinf(x[i]) + __builtin_cosf(1000 * x[i]) + powf(x[i], 1.5f) + sqrtf(x[i]) + ldexpf(fraction, exponent + 1);
}

KERNEL void library(float *out, float seven, float billion, float huge) {
  _Complex float quotient = __builtin_complex(seven * huge, 2 * huge) / __builtin_complex(2 * huge, 2 * huge);
  _Complex float square = quotient * quotient;
  out[0] = __builtin_fmodf(billion, seven), out[1] = __builtin_powif(seven, (int)seven - 5);
  out[2] = __real__ square, out[3] = __imag__ square;
  atomic_xchg(&out[4], seven / 2);
}

KERNEL void prints(int n) { printf("%d %s %.1f\n", n, "and", 2.5f); }
