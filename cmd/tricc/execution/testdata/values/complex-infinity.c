// build: -O2
// releases: 22
// build: -mcpu=gfx942
// build: -march=sm_80
// run: 1.0 2.0 4.0 0.0 -> 4.0 8.0 0.25 0.5 4.0 8.0 0.25 0.5
// run: inf inf 1.0 0.0 -> inf inf inf inf inf inf inf inf
// run: -inf nan 2.0 3.0 -> -inf -inf -inf inf -inf -inf -inf inf
// run: 1.0 2.0 inf inf -> nan inf 0.0 0.0 nan inf 0.0 0.0
// run: 3e38 3e38 inf inf -> nan inf 0.0 0.0 nan inf 0.0 0.0
// run: 1.0 -2.0 0.0 0.0 -> 0.0 0.0 inf -inf 0.0 0.0 inf -inf
// run: inf 0.0 0.0 0.0 -> nan nan inf nan nan nan inf nan
// run: nan 1.0 2.0 3.0 -> nan nan nan nan nan nan nan nan
// run: 1.0 1.0 nan 0.0 -> nan nan nan nan nan nan nan nan
#include <tricc/kernel.h>

#define BOTH(T, out)                                                                        \
  do {                                                                                      \
    _Complex T a = __builtin_complex((T)in[0], (T)in[1]), b = __builtin_complex((T)in[2], (T)in[3]); \
    _Complex T product = a * b, quotient = a / b;                                           \
    (out)[0] = __real__ product, (out)[1] = __imag__ product;                               \
    (out)[2] = __real__ quotient, (out)[3] = __imag__ quotient;                             \
  } while (0)

__attribute__((device_kernel)) void k(const float *in, float *out) {
  BOTH(float, out);
  BOTH(double, out + 4);
}
