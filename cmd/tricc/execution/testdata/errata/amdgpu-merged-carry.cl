// build: -mcpu=gfx942
// run: 1 0xffffffff 2 1 0 0 -> 3 0 0
kernel void k(global uint *in, global uint *out) {
  size_t i = get_global_id(0);
  global uint *p = in + 6 * i;
  ulong a = upsample(p[1] + p[3], p[0]), s = a + p[2];
  out[3 * i] = s;
  out[3 * i + 1] = s >> 32;
  out[3 * i + 2] = s < a;
}
