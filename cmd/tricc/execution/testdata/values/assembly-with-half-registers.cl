// A function with assembly keeps halves of registers, and gets fences in their place.
// build: -mcpu=gfx1100
// releases: 22
// run: 0x04030201 5 -> 0x04030201 0x10105
kernel void k(global uint *in, global uint *out) {
  uint copy;
  __asm__("v_mov_b32 %0, %1" : "=v"(copy) : "v"(in[0]));
  uchar4 bytes = as_uchar4(copy);
  out[0] = as_uint(bytes);
  out[1] = bytes.x << 16 | bytes.x << 8 | in[1];
}
