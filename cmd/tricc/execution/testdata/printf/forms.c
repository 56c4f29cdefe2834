#include <stdio.h>
#define TEXT const char *

#if defined(__HIP__)
#include <hip/hip_runtime.h>
extern "C" __global__
#elif defined(__AMDGCN__)
__attribute__((device_kernel))
#endif
void forms(const int *i, const double *x) {
#include "forms.h"
}

#ifdef __HIP__
extern "C" __global__ void stars(int n) { printf("[%*s] [%*.*s] %*d\n", -n, "a", n, 2, "a string of three words", 3, n); }
#elif !defined(__AMDGCN__)
int main(void) {
  int i[4];
  double x[64];
  if (fread(i, sizeof i, 1, stdin) && fread(x, sizeof *x, i[3], stdin))
    forms(i, x);
}
#endif
