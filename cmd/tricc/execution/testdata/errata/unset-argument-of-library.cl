// releases: 22
// build: -mcpu=gfx942 --rocm-path=$tools/rocm -cl-std=CL3.0
// items: 32
// run: 100 200 -> 132 232 100 200
kernel void k(global int *counters, global int *out) {
  int first, second;
  if (get_local_id(0) == 0) first = atomic_add(&counters[0], 32);
  first = sub_group_broadcast(first, 0);
  if (get_local_id(0) == 5) second = atomic_add(&counters[1], 32);
  second = work_group_broadcast(second, 5);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 31) vstore4((int4)(counters[0], counters[1], first, second), 0, out);
}
