// An object has both an entry point and a function of the kernel's name, which a runtime may confuse.
// build: -c
// build: -c -o k.o && k.o
// run: 41 -> 42
#include <tricc/kernel.h>
__attribute__((device_kernel)) void k(const int *in, int *out) { *out = *in + 1; }
