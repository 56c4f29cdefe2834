// Communication within a warp. A parameter `lanes` is the size of the sub-group, all of which
// must make the call; it is less than LANE_COUNT in the last warp of some work-groups.

#define LANE_COUNT 32u
typedef uint lane_mask;

HELPER uint lane_id(void) { return __nvvm_read_ptx_sreg_laneid(); }
HELPER uint member_mask(uint lanes) { return ~0u >> (LANE_COUNT - lanes); }

HELPER uint read_lane(uint x, uint lane, uint lanes) {
  return __nvvm_shfl_sync_idx_i32(member_mask(lanes), x, lane, LANE_COUNT - 1);
}

// As read_lane, where all name the same lane.
HELPER uint broadcast_lane(uint x, uint lane, uint lanes) { return read_lane(x, lane, lanes); }

// Before sm_70, these are all the lanes that have come this way. From then on, a pass keeps
// that mask with the next two functions.
HELPER lane_mask active_lanes(void) {
  uint active;
  __asm volatile("activemask.b32 %0;" : "=r"(active));
  return active;
}

UNMANGLED uint __tricc_existing_lanes(uint mask) {
  uint size = local_size(0) * local_size(1) * local_size(2);
  uint first = (local_id(2) * local_size(1) + local_id(1)) * local_size(0) + local_id(0) - lane_id();
  return size - first < LANE_COUNT ? mask & member_mask(size - first) : mask;
}

UNMANGLED uint __tricc_poll_lanes(uint among, uint comes) {
  return __nvvm_vote_ballot_sync(__tricc_existing_lanes(among), comes);
}

// As read_lane, among the lanes of a mask.
HELPER uint read_named_lane(uint x, uint lane, lane_mask mask, uint span) {
  return __nvvm_shfl_sync_idx_i32(mask, x, lane, LANE_COUNT - 1);
}

HELPER lane_mask ballot(int x, lane_mask mask) { return __nvvm_vote_ballot_sync(mask, x != 0); }
HELPER bool any_lane(bool x, uint lanes) { return __nvvm_vote_any_sync(member_mask(lanes), x); }
HELPER void wait_for_lanes(uint lanes) { __nvvm_bar_warp_sync(member_mask(lanes)); }
