// build: -mcpu=gfx90a
// releases: 22 23
// run: 0 0 0xffff 0 0xffffffff 0 0xff9c80ff 0x7f800000 -> 0 0
kernel void k(global const long4 *restrict in, global long *restrict out) {
  long4 v = in[get_group_id(0)];
  long negated;
  int overflows = __builtin_sub_overflow(0L, v.w, &negated);
  out[get_global_id(0)] = 1 / ((negated ^ (v.z + overflows)) & 15);
}
