// build: -mcpu=gfx90a
// releases: 22 23
// run: 0x80 -> 1 0 0 0
// run: 0x81 -> 0 0 1 0
kernel void k(global const uint *restrict in, global long2 *restrict out) {
  long2 v = 0;
  v[in[0] % 2] = 1;
  *out = v;
}
