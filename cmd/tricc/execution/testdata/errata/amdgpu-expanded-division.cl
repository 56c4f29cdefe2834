// build: -mcpu=gfx942
// run: 0xcadff918 0xfffe -> 14
// A 24-bit number modulo a small one.
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  out[i] = (in[2 * i] >> 8) % ((in[2 * i + 1] & 15) + 1);
}
