// Sub-groups of 4 fit in those of any device that the tests have, and so take no turns.
__attribute__((intel_reqd_sub_group_size(4))) kernel void fours(global const uint *in, global uint *out) {
  uint x = in[get_global_id(0)], lane = get_sub_group_local_id();
  uint y = sub_group_shuffle(x, 3 - lane);
  out[get_global_id(0)] = 16 * y + sub_group_ballot(x & 1).x;
}

// Sub-groups that are only numbered need none of the device's.
static uint place(void) { return 1000 * get_sub_group_id() + get_sub_group_local_id(); }

__attribute__((intel_reqd_sub_group_size(64))) kernel void numbered(global const uint *in, global uint *out) {
  out[get_global_id(0)] = place() - 1000 * (get_local_id(0) / 64) - get_local_id(0) % 64 + in[get_global_id(0)];
}
