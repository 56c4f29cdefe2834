// build: -c -DLIBRARY -o library.o $source && $source library.o
// run: 5 -> 15
#include <tricc/kernel.h>
#ifdef LIBRARY
static int triple(int v) { return v * 3; }
int api(int v) __attribute__((alias("triple")));
#else
int api(int v);
__attribute__((device_kernel)) void k(const int *in, int *out) { *out = api(*in); }
#endif
