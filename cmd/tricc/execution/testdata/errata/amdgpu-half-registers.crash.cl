// build: -mcpu=gfx1100
// releases: 22 23
// run: 0x10020 5 -> 0x230005
kernel void k(global const uint *restrict in, global uint *restrict out) {
  ushort high = ((global const ushort *)in)[get_global_id(0)] + 3;
  *out = (uint)high << 16 | in[1];
}
