// build: --target=spirv64
// build: --target=spirv64 -O0
// items: 4
// run: 0 1 2 3 9 9 -> 0 11 22 33
#include <tricc/kernel.h>
__attribute__((device_kernel)) void k(unsigned *in, unsigned *out) {
  int i = get_local_id(0);
  unsigned p[4] = {i, i + 10, i + 20, i + 30};
  for (unsigned j = 0; j < in[4]; j++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (in[5] <= j * 4) break;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = p[in[i] & 3];
}
