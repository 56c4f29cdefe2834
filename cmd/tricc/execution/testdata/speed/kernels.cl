// For BenchmarkSimulators. Each runs as a million work-items in groups of 256.

kernel void saxpy(global float *y, global const float *x) {
  size_t i = get_global_id(0);
  y[i] = 2.5f * x[i] + y[i];
}

kernel void reduce(global float *sums, global const float *x) {
  local float partial[256];
  size_t i = get_local_id(0);
  partial[i] = x[get_global_id(0)];
  for (size_t step = 128; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < step) partial[i] += partial[i + step];
  }
  if (i == 0) sums[get_group_id(0)] = partial[0];
}

kernel void convolve(global float *y, global const float *x) {
  uint i = get_global_id(0);
  float sum = 0;
  for (uint k = 0; k < 32; k++) sum += x[(i + k) % (1 << 20)] * x[k];
  y[i] = sum;
}

kernel void maths(global float *y, global const float *x) {
  size_t i = get_global_id(0);
  y[i] = exp(-x[i]) * sin(x[i]) / sqrt(x[i] + 1);
}
