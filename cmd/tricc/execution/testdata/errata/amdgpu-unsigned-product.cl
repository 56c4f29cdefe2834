// build: -mcpu=gfx942
// run: 1 0xfe -> 4 0xfffffffe
kernel void k(global uint2 *in, global ulong *out) {
  uint2 a = in[get_global_id(0)];
  *out = ~(a.x & 255) * (ulong)(char)a.y;
}
