// build: -mcpu=gfx942
// releases: 22 23
// run: 0x03020100 0x07060504 0 1 -> 0x07050301 0x0b090705 0x04030201 0x04030202
kernel void k(global const uint2 *restrict in, global uint4 *restrict out) {
  in += get_global_id(0);
  global const uchar *bytes = (global const uchar *)in;
  uint joined = bytes[1] | bytes[2] << 8 | bytes[3] << 16 | (uint)bytes[4] << 24;
  *out = (uint4)(in[0], in[1]) + joined;
}
