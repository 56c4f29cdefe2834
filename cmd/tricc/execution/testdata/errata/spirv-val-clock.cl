// releases: 22
// build: --target=spirv64 -cl-std=CL3.0 -cl-ext=+cl_khr_kernel_clock -o k.spv && -march=sm_80 k.spv
// run: 3 -> 3
kernel void k(global int *in, global int *out) {
  int later = 0;
  for (int i = 0; i < *in; i++) {
    ulong before = clock_read_sub_group();
    later += clock_read_sub_group() > before;
  }
  *out = later;
}
