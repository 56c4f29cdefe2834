// build: -mcpu=gfx942 -O0
// releases: 22
// run: 0x20003 -> 0x10001
kernel void k(global const ushort2 *in, global ushort2 *out) {
  ushort2 x = in[get_global_id(0)];
  *out = (ushort2)1 / x + (ushort2)1 % x;
}
