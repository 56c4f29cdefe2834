#define GROUP 256

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void reduction(global const float *values, global float *sums, uint n) {
  local float partial[GROUP];
  uint own = get_local_id(0);
  float sum = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0))
    sum += values[i];
  partial[own] = sum;
  for (uint step = GROUP / 2; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < step)
      partial[own] += partial[own + step];
  }
  if (own == 0)
    sums[get_group_id(0)] = partial[0];
}
