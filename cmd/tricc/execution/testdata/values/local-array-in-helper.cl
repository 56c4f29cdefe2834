// build: --target=spirv64
// build: --target=spirv64 -c -o k.o && --target=spirv64 k.o
// build: --target=spirv64 -o k.spv && -march=sm_80 k.spv
// run: 1 2 -> 1673437478 2704186763
// The helper is too large to inline, and the optimiser finds that it always gets the same array.
#define ROUND(r) x = x * (3 + 2 * (r)) + p[x >> (r) % 16 & 63];
#define ROUND4(r) ROUND(r) ROUND(r + 1) ROUND(r + 2) ROUND(r + 3)
#define ROUND16(r) ROUND4(r) ROUND4(r + 4) ROUND4(r + 8) ROUND4(r + 12)
static uint mix(local uint *p, uint x) {
  ROUND16(0) ROUND16(16) ROUND16(32) ROUND16(48)
  return x;
}
kernel void k(global uint *in, global uint *out) {
  local uint table[64];
  for (int i = 0; i < 64; i++)
    table[i] = i + in[0];
  out[0] = mix(table, in[0]);
  out[1] = mix(table, in[1]);
}
