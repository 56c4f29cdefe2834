// Each kernel counts its work-items as right or wrong. `cells` has two zeroed words for each of them.
typedef struct {
  uint right, wrong, tickets, sum;
  atomic_uint flag;
} Tally;
#define KERNEL(name) kernel void name(global Tally *t, global uint *cells)

static void judge(global Tally *t, bool holds) { atomic_inc(holds ? &t->right : &t->wrong); }
static uint mark(uint i) { return i * 2654435761u | 1; }

// Groups start in any order, so one may wait only for those with earlier tickets.
static uint take_ticket(global Tally *t) { return work_group_broadcast(get_local_id(0) ? 0 : atomic_inc(&t->tickets), 0); }

// A group hands a value on to the next. Neighbours share a line of the cache, which each loads before it is written.
#define CHAIN(name, wait, signal)                                        \
  KERNEL(name) {                                                         \
    uint n = take_ticket(t), before = 0;                                 \
    global uint *ready = cells + get_num_groups(0);                      \
    if (get_local_id(0) == 0) {                                          \
      uint own = cells[n];                                               \
      if (n > 0) {                                                       \
        wait;                                                            \
        before = cells[n - 1];                                           \
      }                                                                  \
      cells[n] = own + before + 1;                                       \
      signal;                                                            \
    }                                                                    \
    judge(t, work_group_broadcast(before, 0) == n);                      \
  }
#define READY(i) ((global atomic_uint *)ready + (i))
CHAIN(acquire_and_release, while (!atomic_load_explicit(READY(n - 1), memory_order_acquire)), atomic_store_explicit(READY(n), 1, memory_order_release))
CHAIN(fences_of_1_2, while (!atomic_or(ready + n - 1, 0)); read_mem_fence(CLK_GLOBAL_MEM_FENCE), write_mem_fence(CLK_GLOBAL_MEM_FENCE); atomic_xchg(ready + n, 1))

// The last group to finish reads what all have written.
KERNEL(last_group) {
  bool holds = cells[get_global_id(0)] == 0;
  cells[get_global_id(0)] = mark(get_global_id(0));
  barrier(CLK_GLOBAL_MEM_FENCE);
  uint finished = get_local_id(0) ? 0 : atomic_fetch_add_explicit(&t->flag, 1, memory_order_acq_rel);
  finished = work_group_broadcast(finished, 0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (finished == get_num_groups(0) - 1)
    for (size_t i = get_local_id(0); i < get_global_size(0); i += get_local_size(0))
      holds &= cells[i] == mark(i);
  judge(t, holds);
}

// Two lanes of one warp contend too.
KERNEL(lock) {
  bool holds = true;
  for (bool waits = get_local_id(0) < 2; waits;)
    if (!atomic_exchange_explicit(&t->flag, 1, memory_order_acquire)) {
      holds = t->sum++ == atomic_inc(&t->tickets), waits = false;
      atomic_store_explicit(&t->flag, 0, memory_order_release);
    }
  judge(t, holds);
}

// Of two that each store and then load, at least one sees the other's store.
KERNEL(store_buffering) {
  size_t own = get_global_id(0), other = (get_group_id(0) ^ 1) * get_local_size(0) + get_local_id(0);
  global atomic_uint *flags = (global atomic_uint *)cells;
  atomic_store(flags + own, 1);
  judge(t, atomic_load(flags + other) || atomic_inc(cells + get_global_size(0) + min(own, other)) == 0);
}

// The collectives share their local memory, and warps reach them at different times.
KERNEL(collectives) {
  uint i = get_local_id(0), n = get_local_size(0);
  bool holds = true;
  for (uint turn = 1; turn < 4; turn++) {
    for (volatile uint delay = mark(i / 32 + turn) % 8; delay > 0; delay--) {}
    holds &= work_group_scan_inclusive_add(i * turn) == i * (i + 1) / 2 * turn;
    holds &= work_group_reduce_max((long)i << 32 | turn) == ((long)(n - 1) << 32 | turn);
    holds &= work_group_broadcast(mark(i), n - turn) == mark(n - turn);
    holds &= work_group_scan_exclusive_add((float)turn) == i * turn;
    holds &= work_group_any(i == n - turn) && !work_group_all(i != turn);
    holds &= sub_group_reduce_add(turn) == get_sub_group_size() * turn;
  }
  judge(t, holds);
}

KERNEL(copies) {
  local uint tile[1024];
  uint i = get_local_id(0), n = get_local_size(0);
  global uint *own = cells + get_group_id(0) * n;
  bool holds = true;
  for (uint turn = 0; turn < 3; turn++) {
    tile[n - 1 - i] = mark(i + turn);
    barrier(CLK_LOCAL_MEM_FENCE);
    event_t done = async_work_group_copy(own, tile, n, 0);
    wait_group_events(1, &done);
    holds &= own[n - 1 - i] == mark(i + turn);
  }
  judge(t, holds);
}

// Counts a launch too large for a cell each: every work-item checks itself, and one in each group reports.
KERNEL(grid) {
  bool holds = true;
  for (int d = 0; d < 3; d++)
    holds &= get_global_id(d) == get_global_offset(d) + get_group_id(d) * get_local_size(d) + get_local_id(d) &&
             get_group_id(d) < get_num_groups(d) && get_global_size(d) == ((global ulong *)cells)[d] &&
             get_global_offset(d) == ((global ulong *)cells)[3 + d];
  size_t group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  if (!holds || get_local_linear_id() == 0)
    judge(t, holds), atomic_add(&t->sum, mark(group));
}
