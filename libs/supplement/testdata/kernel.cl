// One kernel that uses each part of the supplement that is particular to a target.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

kernel void k(global float *f, global half *h, global atomic_long *counter, global int *out) {
  local float shared[64];
  size_t i = get_global_id(0) + get_work_dim() + get_num_groups(1);
  event_t copied = async_work_group_copy(shared, f, 64, 0);
  wait_group_events(1, &copied);
  f[i] = native_exp(f[i]) + sqrt(shared[1]) + log(shared[2]);
  h[i] = fma(h[i], h[1], h[2]);
  out[i] = work_group_reduce_add(sub_group_any(out[i])) + sub_group_broadcast(out[0], out[1]);
  sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  float *somewhere = out[2] ? (float *)shared : (float *)f;
  out[i] += (to_local(somewhere) != NULL) + (to_global(somewhere) != NULL) + (to_private(somewhere) != NULL);
  atomic_store(counter, atomic_fetch_min(counter, atomic_load(counter + 1)));
}
