// build: -mcpu=gfx942
// run: 0x8000 -> 65408.0
kernel void k(global const uint2 *in, global float *out) {
  size_t i = get_global_id(0);
  uint2 p = in[i];
  ushort high = (short)p.x >> 8;
  out[i] = high;
}
