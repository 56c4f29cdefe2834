// build: -mcpu=gfx1100
// items: 2
// run: 10 11 12 13 0 0 0 0 20 21 22 23 0 0 0x80000000 -> 10 21
kernel void k(global const uint *restrict in, global uint *restrict out) {
  in += 8 * get_global_id(0);
  out[get_global_id(0)] = (*(global const uint4 *)in)[in[6] >> 31];
}
