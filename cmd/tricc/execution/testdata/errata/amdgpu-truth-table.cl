// releases: 22 23
// build: -mcpu=gfx950
// avoids: bitop3:0x6e
kernel void k(global uint4 *in, global uint *out) {
  size_t i = get_global_id(0);
  uint a = in[i].x, b = in[i].y, c = in[i].z, same = ~b ^ a, mask = a | same;
  out[i] = (same ^ (mask & c)) & mask;
}
