// Run by every work-item of the simulated GPU in launch.c.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

#include "launch.h"

#define EXPECT(condition) ((condition) ? (void)0 : fail(__LINE__))

static uint linear(const ulong *id, const ulong *size) { return id[0] + size[0] * (id[1] + size[1] * id[2]); }
static uint product(const ulong *size) { return size[0] * size[1] * size[2]; }
static uint groups_of(uint size, uint total) { return (total + size - 1) / size; }
static uint smaller(uint x, uint y) { return x < y ? x : y; }

static void check_ids(const struct expected *e) {
  ulong id[3];
  for (uint d = 0; d < 3; d++) {
    id[d] = e->group_id[d] * e->enqueued_size[d] + e->local_id[d];
    EXPECT(get_global_id(d) == id[d] + e->offset[d]);
    EXPECT(get_global_offset(d) == e->offset[d]);
    EXPECT(get_global_size(d) == e->global_size[d]);
    EXPECT(get_group_id(d) == e->group_id[d]);
    EXPECT(get_num_groups(d) == groups_of(e->enqueued_size[d], e->global_size[d]));
    EXPECT(get_local_id(d) == e->local_id[d]);
    EXPECT(get_local_size(d) == e->local_size[d]);
    EXPECT(get_enqueued_local_size(d) == e->enqueued_size[d]);
  }
  for (uint d = 3; d != 0; d <<= 10) {
    EXPECT((get_global_id(d) | get_global_offset(d) | get_group_id(d) | get_local_id(d)) == 0);
    EXPECT(get_global_size(d) * get_num_groups(d) * get_local_size(d) * get_enqueued_local_size(d) == 1);
  }
  EXPECT(get_work_dim() == e->work_dim);
  EXPECT(get_global_linear_id() == linear(id, e->global_size));
  EXPECT(get_local_linear_id() == linear(e->local_id, e->local_size));
  EXPECT(get_num_sub_groups() == groups_of(e->lane_count, product(e->local_size)));
  EXPECT(get_enqueued_num_sub_groups() == groups_of(e->lane_count, product(e->enqueued_size)));
  EXPECT(get_max_sub_group_size() == smaller(e->lane_count, product(e->enqueued_size)));
}

// Work-item i's operand: small, so that sums are exact, but in both words of a long.
#define VALUE(T, i) ((T)((int)((i) * 2654435761u >> 28) - 7) * (T)(sizeof(T) == 8 ? 0x100000001 : 1))
#define ADD(x, y) (x + y)
#define MIN(x, y) (x < y ? x : y)
#define MAX(x, y) (x > y ? x : y)

#define CHECK_SCANS(level, T, op, COMBINE, identity)                 \
  {                                                                  \
    T total = identity, before = 0, through = 0;                     \
    for (uint i = first; i < first + count; i++) {                   \
      before = i == me ? total : before;                             \
      total = COMBINE(total, VALUE(T, i));                           \
      through = i == me ? total : through;                           \
    }                                                                \
    EXPECT(level##_reduce_##op(VALUE(T, me)) == total);              \
    EXPECT(level##_scan_inclusive_##op(VALUE(T, me)) == through);    \
    EXPECT(level##_scan_exclusive_##op(VALUE(T, me)) == before);     \
  }
#define CHECK_TYPE(level, T, lowest, highest) \
  CHECK_SCANS(level, T, add, ADD, 0)          \
  CHECK_SCANS(level, T, min, MIN, highest)    \
  CHECK_SCANS(level, T, max, MAX, lowest)
#define CHECK_COLLECTIVES(level)                                                 \
  CHECK_TYPE(level, int, INT_MIN, INT_MAX)                                       \
  CHECK_TYPE(level, uint, 0, UINT_MAX)                                           \
  CHECK_TYPE(level, long, LONG_MIN, LONG_MAX)                                    \
  CHECK_TYPE(level, ulong, 0, ULONG_MAX)                                         \
  CHECK_TYPE(level, half, -INFINITY, INFINITY)                                   \
  CHECK_TYPE(level, float, -INFINITY, INFINITY)                                  \
  CHECK_TYPE(level, double, -INFINITY, INFINITY)                                 \
  EXPECT(level##_any(me == first + count - 1 ? -2 : 0) && !level##_any(0));      \
  EXPECT(level##_all(-2) && !level##_all(me != first + count - 1));

static void check_sub_group(uint me, uint size, uint lane_count) {
  uint lane = me % lane_count, first = me - lane, count = smaller(lane_count, size - first);
  EXPECT(get_sub_group_id() == me / lane_count);
  EXPECT(get_sub_group_local_id() == lane);
  EXPECT(get_sub_group_size() == count);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  CHECK_COLLECTIVES(sub_group)
  EXPECT(sub_group_broadcast(VALUE(double, me), count / 2) == VALUE(double, first + count / 2));
}

static void check_work_group(uint me, uint count, const ulong *size) {
  const uint first = 0;
  CHECK_COLLECTIVES(work_group)
  ulong id[3] = {size[0] / 3, size[1] / 2, size[2] - 1};
  EXPECT(work_group_broadcast(VALUE(long, me), id[0], id[1], id[2]) == VALUE(long, linear(id, size)));
}

static void check_copies(uint me, global uint *memory, local uint *scratch) {
  if (me == 0)
    for (uint i = 0; i < SCRATCH_WORDS; i++)
      memory[i] = i, scratch[i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  event_t event = async_work_group_strided_copy(scratch, memory, 100, 2, 0);
  event = async_work_group_copy((local uint3 *)(scratch + 128), (global uint3 *)memory, 2, event);
  wait_group_events(1, &event);
  for (uint i = 0; i < SCRATCH_WORDS; i++)
    EXPECT(scratch[i] == (i < 100 ? 2 * i : i >= 128 && i < 136 ? i - 128 : 0));
  event = async_work_group_strided_copy(memory, scratch, 80, 3, 0);
  wait_group_events(1, &event);
  for (uint i = 0; i < SCRATCH_WORDS; i++)
    EXPECT(memory[i] == (i % 3 == 0 && i < 240 ? i / 3 * 2 : i));
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

static void check_atomics(uint me, uint size, global long *memory) {
  global atomic_int *lowest = (global atomic_int *)(memory + 1);
  global atomic_ulong *highest = (global atomic_ulong *)(memory + 2);
  global atomic_float *sum = (global atomic_float *)(memory + 3);
  global atomic_flag *flag = (global atomic_flag *)(memory + 4);
  if (me == 0) {
    memory[0] = 0;
    atomic_init(lowest, 5);
    atomic_store(highest, 5);
    atomic_store_explicit(sum, 0.5f, memory_order_release);
    atomic_flag_clear(flag);
  }
  work_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  atomic_fetch_add((global atomic_long *)memory, 1L << 32);
#ifdef __NVPTX__
  atom_dec(memory);
#else
  atomic_fetch_sub((global atomic_long *)memory, 1L);
#endif
  atomic_fetch_min_explicit(lowest, -(int)me, memory_order_relaxed);
  atomic_fetch_max_explicit(highest, ~(ulong)me, memory_order_acq_rel, memory_scope_work_group);
  for (float old = 0; !atomic_compare_exchange_weak(sum, &old, old + 1);)
    ;
  EXPECT(work_group_reduce_add((int)!atomic_flag_test_and_set(flag)) == 1);
  EXPECT(memory[0] == size * 0xffffffffL);
  EXPECT(atomic_load(lowest) == 1 - (int)size);
  EXPECT(atomic_load(highest) == ULONG_MAX);
  EXPECT(atomic_load(sum) == size + 0.5f);
}

#ifdef __AMDGCN__
global char *__printf_alloc(uint size);

// Each work-item asks for 8 bytes, and marks them if it gets them.
static void print(void) {
  global char *record = __printf_alloc(8);
  if (record)
    ++*record;
}
#endif

void work_item(const struct expected *e, global void *memory, local void *scratch) {
  uint me = linear(e->local_id, e->local_size), size = product(e->local_size);
  check_ids(e);
  check_sub_group(me, size, e->lane_count);
  check_work_group(me, size, e->local_size);
  check_copies(me, memory, scratch);
  check_atomics(me, size, memory);
#ifdef __AMDGCN__
  print();
#endif
}
