// build: -march=sm_80
// build: -march=sm_90 -O0
// build: -mcpu=gfx942 -O0
// build: --target=spirv64 -O0
// build: -march=sm_80 -c -o k.o && -march=sm_80 k.o
// run: 1 -> 7 8 1 4
typedef struct { char tag; local uint *p[3]; int n; } View;
kernel void k(global uint *in, global uint *out) {
  local uint a[4], b[4];
  local uint *buffers[2] = {a, b};
  View v = {1, {b, a + 1}, 4};
  buffers[*in][0] = 7, *v.p[*in] = 8;
  out[0] = b[0], out[1] = a[1], out[2] = !v.p[*in + 1], out[3] = v.n;
}
