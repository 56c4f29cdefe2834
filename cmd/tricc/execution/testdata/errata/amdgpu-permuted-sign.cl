// build: -mcpu=gfx942
// run: 0x80112233 0x44556677 -> 0xffffff80
kernel void k(global const uint2 *in, global uint *out) {
  size_t i = get_global_id(0);
  uint2 p = in[i];
  out[i] = ((int)p.x >> 24) | (p.y & 0xffffff00);
}
