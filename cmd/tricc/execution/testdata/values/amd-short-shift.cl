// build: -mcpu=gfx942
// run: 0x8000 1 -> 0xff81
// The high byte of a short, kept as an unsigned short.
kernel void k(global const uint2 *in, global uint *out) {
  size_t i = get_global_id(0);
  uint2 p = in[i];
  ushort high = (short)p.x >> 8;
  out[i] = high + p.y;
}
