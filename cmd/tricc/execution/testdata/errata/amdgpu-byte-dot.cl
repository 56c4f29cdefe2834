// build: -mcpu=gfx942
// run: 200 128 -> 100
// The usual way to divide a product of two bytes by 255.
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  uint2 p = vload2(i, in);
  uint t = (p.x & 255) * (p.y & 255);
  out[i] = (t + (t >> 8) + 1) >> 8;
}
