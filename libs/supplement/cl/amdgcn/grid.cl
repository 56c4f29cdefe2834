// The barrier of a cooperative launch, under the names that ROCm's library has for it.

// ROCclr fills this in. The low half of the counter has the groups that have arrived, and the high half the barriers passed.
struct grid {
  ulong of_several_devices[4];
  atomic_uint counter;
  uint reserved, groups;
};

#define GRID ((global struct grid *)((constant ulong *)HIDDEN)[TRICC_CODE_OBJECT_VERSION == 4 ? 6 : 11])

int __ockl_grid_is_valid(void) { return GRID != 0; }

// The runtime prepares a barrier in hardware for these processors, and the counter for the others.
#if defined(__GFX6__) || defined(__GFX7__) || defined(__GFX8__) || defined(__GFX10__) || \
    defined(__GFX9__) && !defined(__gfx940__) && !defined(__gfx941__) && !defined(__gfx942__) && !defined(__gfx950__) && !defined(__gfx9_4_generic__)
HELPER void wait_for_groups(void) { __builtin_amdgcn_ds_gws_barrier(group_count(0) * group_count(1) * group_count(2) - 1, 0); }
#else
HELPER void wait_for_groups(void) {
  global struct grid *grid = GRID;
  uint groups = grid->groups;
  uint seen = __opencl_atomic_fetch_add(&grid->counter, 1, __ATOMIC_RELAXED, __OPENCL_MEMORY_SCOPE_DEVICE);
  if ((ushort)seen == groups - 1) __opencl_atomic_fetch_add(&grid->counter, 0x10000 - groups, __ATOMIC_RELAXED, __OPENCL_MEMORY_SCOPE_DEVICE);
  while (__opencl_atomic_load(&grid->counter, __ATOMIC_RELAXED, __OPENCL_MEMORY_SCOPE_DEVICE) >> 16 == seen >> 16) __builtin_amdgcn_s_sleep(1);
}
#endif

void __ockl_grid_sync(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
  __builtin_amdgcn_s_barrier();
  if ((local_id(0) | local_id(1) | local_id(2)) == 0) {
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent");
    wait_for_groups();
    __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent");
  }
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
}
