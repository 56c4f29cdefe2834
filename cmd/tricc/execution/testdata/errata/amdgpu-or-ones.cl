// build: -mcpu=gfx942
// run: 1 2 -> -1 0x102
kernel void k(global uint2 *in, global uint2 *out) {
  size_t i = get_global_id(0);
  out[i] = in[i] | (uint2)(~0u, 0x100);
}
