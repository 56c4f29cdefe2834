// build: -march=sm_80
// build: -march=sm_80 -c -o k.o && -march=sm_80 k.o
// run: 2 1 -> 7
kernel void k(global int *in, global int *out) {
  local int a[4], b[4], c[4], d[4], *p;
  switch (in[0]) {
  case 0: p = a; break;
  case 1: p = b; break;
  case 2: p = c; break;
  case 3: p = d; break;
  default: p = b + 1;
  }
  p[in[1]] = 7;
  *out = c[1];
}
