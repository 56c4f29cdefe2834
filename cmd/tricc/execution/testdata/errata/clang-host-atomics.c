// build: -march=sm_80
// run: 4 -> 4 7
#include <tricc/kernel.h>
__attribute__((device_kernel)) void k(int *in, int *out) {
  out[0] = atomic_add(in, 3);
  out[1] = *in;
}
