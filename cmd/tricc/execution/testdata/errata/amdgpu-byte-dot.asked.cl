// releases: 22 23
// build: -mcpu=gfx942
// run: 200 128 -> 100 25601
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  uint2 p = vload2(i, in);
  uint t = (p.x & 255) * (p.y & 255);
  out[2 * i] = (t + (t >> 8) + 1) >> 8;
  out[2 * i + 1] = __builtin_amdgcn_udot4(p.x, p.y, 1, false);
}
