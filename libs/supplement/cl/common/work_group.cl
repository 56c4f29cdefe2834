// The work-group collective functions. Each sub-group leaves one value in local memory,
// and every work-item combines the ones it needs.

// OpenCL C lets only a kernel declare local memory, but clang does not hold a block at file
// scope to that.

#define MAX_WORK_GROUP_SIZE 1024

static volatile local ulong *(^const slots)(void) = ^{
  volatile local ulong one_per_sub_group[MAX_WORK_GROUP_SIZE / LANE_COUNT];
  volatile local ulong *first = one_per_sub_group; // Returned directly, it is taken for stack.
  return first;
};

// Each function ends with a barrier, so that the next cannot overwrite a slot still being read.
#define WORK_GROUP_SCANS(T, op)                                                       \
  HELPER T with_sub_groups_before_##op(uint count, T own_scan, T x) {                 \
    if (lane_id() == get_sub_group_size() - 1)                                        \
      *SLOT(T, get_sub_group_id()) = own_scan;                                        \
    barrier(CLK_LOCAL_MEM_FENCE);                                                     \
    while (count > 0)                                                                 \
      x = combine_##op(*SLOT(T, --count), x);                                         \
    barrier(CLK_LOCAL_MEM_FENCE);                                                     \
    return x;                                                                         \
  }                                                                                   \
  BUILTIN T work_group_scan_inclusive_##op(T x) {                                     \
    T scan = sub_group_scan_inclusive_##op(x);                                        \
    return with_sub_groups_before_##op(get_sub_group_id(), scan, scan);               \
  }                                                                                   \
  BUILTIN T work_group_scan_exclusive_##op(T x) {                                     \
    T before = sub_group_scan_exclusive_##op(x);                                      \
    return with_sub_groups_before_##op(get_sub_group_id(), combine_##op(before, x), before); \
  }                                                                                   \
  BUILTIN T work_group_reduce_##op(T x) {                                             \
    T scan = sub_group_scan_inclusive_##op(x);                                        \
    return with_sub_groups_before_##op(get_num_sub_groups(), scan, identity_##op(x)); \
  }

#define SLOT(T, i) ((volatile local T *)(slots() + (i)))

#define WORK_GROUP_COLLECTIVES(T)                                                       \
  WORK_GROUP_SCANS(T, add) WORK_GROUP_SCANS(T, min) WORK_GROUP_SCANS(T, max)            \
  BUILTIN T work_group_broadcast(T x, size_t linear_id) {                               \
    if (local_linear_id() == linear_id)                                                 \
      *SLOT(T, 0) = x;                                                                  \
    barrier(CLK_LOCAL_MEM_FENCE);                                                       \
    x = *SLOT(T, 0);                                                                    \
    barrier(CLK_LOCAL_MEM_FENCE);                                                       \
    return x;                                                                           \
  }                                                                                     \
  BUILTIN T work_group_broadcast(T x, size_t i, size_t j) {                             \
    return work_group_broadcast(x, j * local_size(0) + i);                              \
  }                                                                                     \
  BUILTIN T work_group_broadcast(T x, size_t i, size_t j, size_t k) {                   \
    return work_group_broadcast(x, i, k * local_size(1) + j);                           \
  }

WORK_GROUP_COLLECTIVES(int)
WORK_GROUP_COLLECTIVES(uint)
WORK_GROUP_COLLECTIVES(long)
WORK_GROUP_COLLECTIVES(ulong)
WORK_GROUP_COLLECTIVES(half)
WORK_GROUP_COLLECTIVES(float)
WORK_GROUP_COLLECTIVES(double)

BUILTIN int work_group_any(int x) { return work_group_reduce_max(x != 0); }
BUILTIN int work_group_all(int x) { return work_group_reduce_min(x != 0); }
