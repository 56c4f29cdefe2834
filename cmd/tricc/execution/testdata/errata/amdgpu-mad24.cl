// build: -mcpu=gfx942
// run: 0x1000002 3 4 -> 10 0
// A masked product that is added to a 64-bit sum.
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  ulong sum = (ulong)(in[3 * i] & 0xffffff) * (in[3 * i + 1] & 0xffffff) + in[3 * i + 2];
  out[2 * i] = sum;
  out[2 * i + 1] = sum >> 32;
}
