// build: --target=spirv64 -DLIB -c $source -o lib.o && --target=spirv64 $source lib.o
// items: 4
// run: 1 2 3 4 -> 4 3 2 1 2 1 4 3
#include <tricc/kernel.h>
extern __local unsigned tile[4];
void put(unsigned v);
unsigned get(int i);
#ifdef LIB
__local unsigned tile[4];
void put(unsigned v) { tile[get_local_id(0)] = v, barrier(CLK_LOCAL_MEM_FENCE); }
unsigned get(int i) { return tile[i]; }
#else
__attribute__((device_kernel)) void k(unsigned *in, unsigned *out) {
  int i = get_local_id(0);
  put(in[i]);
  out[i] = tile[3 - i];
  out[4 + i] = get(i ^ 1);
}
#endif
