// PoCL would have every work-item take the arm that the first one takes.
// build: --target=spirv64
// build: --target=spirv64 -O0
// build: --target=spirv64 -DINLINE=noinline
// build: --target=spirv64 -c -o k.o && k.o
// build: --target=spirv64 -o k.spv && -mcpu=gfx942 k.spv
// items: 4
// run: 2 1.0 2.0 -> 0 0 7 7
// run: 0 -> 0 0 0 0
#ifndef INLINE
#define INLINE always_inline
#endif
__attribute__((INLINE)) float total(global const uint *in, uint n, int x) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += x * as_float(in[1 + i]);
  return sum;
}
kernel void k(global uint *in, global uint *out) {
  int x = get_global_id(0), y = get_global_id(1);
  if (total(in, in[0], x) > 4)
    out[y * get_global_size(0) + x] = 7;
  else
    out[y * get_global_size(0) + x] = 0;
}
