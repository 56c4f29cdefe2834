// cl_khr_subgroups.
// A sub-group is a warp or wavefront: LANE_COUNT work-items with consecutive linear ids.

HELPER uint sub_groups_in(uint size) { return (size + LANE_COUNT - 1) / LANE_COUNT; }
HELPER uint at_most_lane_count(uint size) { return size < LANE_COUNT ? size : LANE_COUNT; }
HELPER uint enqueued_linear_size(void) {
  return enqueued_local_size(0) * enqueued_local_size(1) * enqueued_local_size(2);
}

BUILTIN uint get_sub_group_id(void) { return local_linear_id() / LANE_COUNT; }
BUILTIN uint get_sub_group_local_id(void) { return lane_id(); }
BUILTIN uint get_num_sub_groups(void) { return sub_groups_in(local_linear_size()); }
BUILTIN uint get_enqueued_num_sub_groups(void) { return sub_groups_in(enqueued_linear_size()); }
BUILTIN uint get_max_sub_group_size(void) { return at_most_lane_count(enqueued_linear_size()); }
BUILTIN uint get_sub_group_size(void) {
  return at_most_lane_count(local_linear_size() - get_sub_group_id() * LANE_COUNT);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) {
  barrier_fence(flags, memory_order_release, scope, memory_scope_sub_group);
  wait_for_lanes(get_sub_group_size());
  barrier_fence(flags, memory_order_acquire, scope, memory_scope_sub_group);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags flags) {
  sub_group_barrier(flags, memory_scope_sub_group);
}

BUILTIN int sub_group_any(int x) { return any_lane(x != 0, get_sub_group_size()); }
BUILTIN int sub_group_all(int x) { return !any_lane(x == 0, get_sub_group_size()); }

// Lanes exchange 32 bits at a time. BITS is the unsigned type of T's size.
#define MOVE_NARROW(T, BITS, read, x, ...) as_##T((BITS)read((uint)as_##BITS(x), __VA_ARGS__))
#define MOVE_WIDE(T, BITS, read, x, ...) \
  as_##T((uint2)(read(as_uint2(x).lo, __VA_ARGS__), read(as_uint2(x).hi, __VA_ARGS__)))

// A scan only reads from lower lanes, so it never meets the absent ones of a partial sub-group.
#define SCANS(T, op, identity)                                              \
  HELPER T identity_##op(T of_type) { return identity; }                    \
  BUILTIN T sub_group_scan_inclusive_##op(T x) {                            \
    uint lanes = get_sub_group_size();                                      \
    for (uint distance = 1; distance < LANE_COUNT; distance *= 2) {         \
      T lower = from_lower_lane(x, distance, lanes);                        \
      x = lane_id() >= distance ? combine_##op(lower, x) : x;               \
    }                                                                       \
    return x;                                                               \
  }                                                                         \
  BUILTIN T sub_group_scan_exclusive_##op(T x) {                            \
    T lower = from_lower_lane(sub_group_scan_inclusive_##op(x), 1, get_sub_group_size()); \
    return lane_id() > 0 ? lower : identity_##op(x);                        \
  }                                                                         \
  BUILTIN T sub_group_reduce_##op(T x) {                                    \
    return sub_group_broadcast(sub_group_scan_inclusive_##op(x), get_sub_group_size() - 1); \
  }

// As with fmin and fmax, a NaN loses to a number.
#define COLLECTIVES(T, BITS, MOVE, lowest, highest)                                        \
  HELPER T combine_add(T x, T y) { return x + y; }                                         \
  HELPER T combine_min(T x, T y) { return y < x || x != x ? y : x; }                       \
  HELPER T combine_max(T x, T y) { return y > x || x != x ? y : x; }                       \
  HELPER T from_lower_lane(T x, uint distance, uint lanes) {                               \
    uint lane = lane_id() >= distance ? lane_id() - distance : 0;                          \
    return MOVE(T, BITS, read_lane, x, lane, lanes);                                       \
  }                                                                                        \
  BUILTIN T sub_group_broadcast(T x, uint lane) {                                          \
    return MOVE(T, BITS, broadcast_lane, x, lane, get_sub_group_size());                   \
  }                                                                                        \
  SCANS(T, add, 0) SCANS(T, min, highest) SCANS(T, max, lowest)

COLLECTIVES(int, uint, MOVE_NARROW, INT_MIN, INT_MAX)
COLLECTIVES(uint, uint, MOVE_NARROW, 0, UINT_MAX)
COLLECTIVES(long, ulong, MOVE_WIDE, LONG_MIN, LONG_MAX)
COLLECTIVES(ulong, ulong, MOVE_WIDE, 0, ULONG_MAX)
COLLECTIVES(half, ushort, MOVE_NARROW, -INFINITY, INFINITY)
COLLECTIVES(float, uint, MOVE_NARROW, -INFINITY, INFINITY)
COLLECTIVES(double, ulong, MOVE_WIDE, -INFINITY, INFINITY)
