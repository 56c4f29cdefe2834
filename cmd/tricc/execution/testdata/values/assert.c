// build: -O0
// build: -O2
// build: -O2 -c
// releases: 22
// build: -O0 -c -DCALLEE -o callee.o $source && -O0 -c -DKERNEL -o kernel.o $source && kernel.o callee.o
// build: -O2 -c -DCALLEE -o callee.o $source && -O2 -DKERNEL $source callee.o
// run: 0 3 -> 1 2 3 4 5 6
// run: 1 3 -> 1 0xAAAAAAAA 0xAAAAAAAA 0xAAAAAAAA 0xAAAAAAAA 0xAAAAAAAA
// run: 2 3 -> 1 2 0xAAAAAAAA 0xAAAAAAAA 0xAAAAAAAA 0xAAAAAAAA
// run: 3 3 -> 1 2 3 0xAAAAAAAA 0xAAAAAAAA 0xAAAAAAAA
// run: 4 3 -> 1 2 3 4 0xAAAAAAAA 0xAAAAAAAA
// run: 5 3 -> 1 2 3 4 5 0xAAAAAAAA
#include <assert.h>
#include <stdlib.h>
#include <tricc/kernel.h>

typedef struct { int fails, step; } Step;
int checked(Step s);
void twice(int fails, volatile int *out);

#ifndef KERNEL
__attribute__((noinline)) int checked(Step s) {
  assert(s.fails != s.step);
  return s.step + 1;
}

// It is exported, calls an export, and is called in a loop.
__attribute__((noinline)) void twice(int fails, volatile int *out) { *out = checked((Step){fails, out[-1]}); }
#endif

#ifndef CALLEE
__attribute__((device_kernel)) void k(const int *in, volatile int *out) {
  out[0] = 1;
  assert(in[0] != 1);
  out[1] = 2;
  for (int i = 2; i < 2 + in[1]; i++) twice(in[0], out + i);
  if (in[0] == 5) abort();
  out[5] = 6;
}
#endif
