void test_tree_reduction(uint a, uint b, global ulong *R, local uint *shared) {
  size_t l = get_local_id(0);
  shared[l] = a;
  for (size_t step = get_local_size(0) / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < step) shared[l] += shared[l + step];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  R[0] = shared[0];
}

static uint pass_along(uint value, uint distance, local uint *shared) {
  shared[get_local_id(0)] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = shared[(get_local_id(0) + distance) % 128];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

void test_in_a_function_and_a_branch(uint a, uint b, global ulong *R, local uint *shared) {
  a = pass_along(a, 65, shared) + b;
  if (get_group_id(0) == 1) a = pass_along(a, 3, shared + 128) ^ b;
  R[0] = a;
}

void test_histogram(uint a, uint b, global ulong *R, local uint *shared) {
  shared[get_local_id(0)] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&shared[a % 8]);
  atomic_max(&shared[8 + a % 8], b);
  barrier(CLK_LOCAL_MEM_FENCE);
  R[0] = shared[b % 8], R[1] = shared[8 + b % 8];
}
