// Sub-groups of 4 fit in those of any device that the tests have, and so take no turns.
__attribute__((intel_reqd_sub_group_size(4))) kernel void fours(global const uint *in, global uint *out) {
  uint x = in[get_global_id(0)], lane = get_sub_group_local_id();
  uint y = sub_group_shuffle(x, 3 - lane);
  out[get_global_id(0)] = 16 * y + sub_group_ballot(x & 1).x;
}
