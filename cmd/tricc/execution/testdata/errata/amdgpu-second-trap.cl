// build: -mcpu=gfx1100
// run: 1 2 3 -> 2 3
kernel void k(global int *in, global int *out) {
  if (in[0] == 7) { out[2] = 1; __builtin_trap(); }
  out[0] = in[1];
  if (in[1] == 5) { out[3] = in[4]; __builtin_trap(); }
  out[1] = in[2];
}
