// build: -march=sm_80
// build: -march=sm_80 -O0
// build: -mcpu=gfx942
// build: -mcpu=gfx942 -O0
// build: -march=sm_80 -c -o k.o && -march=sm_80 k.o
// run: 1 -> 7 8 9 1
struct View { unsigned *p; int n; };
struct Pair { unsigned n, *p[2]; };
extern "C" __global__ void k(unsigned *in, unsigned *out) {
  __shared__ unsigned a[4], b[4];
  unsigned *buffers[2] = {a, b};
  View v = {a, 4};
  Pair pair = {*in, {a + 2, b + 2}};
  buffers[*in][0] = 7, v.p[*in] = 8, *pair.p[*in] = 9;
  out[0] = b[0], out[1] = a[1], out[2] = b[2], out[3] = pair.n;
}
