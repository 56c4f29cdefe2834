// build: -march=sm_80
// build: -march=sm_80 -O0
// run: 1 -> 7
#include <tricc/kernel.h>
__attribute__((device_kernel)) void k(unsigned *in, unsigned *out) {
  static __local unsigned a[4], b[4];
  unsigned *buffers[2] = {(unsigned *)a, (unsigned *)b};
  buffers[*in][0] = 7;
  *out = b[0];
}
