// build: -march=sm_80 -cl-std=CL3.0
// run: 4 -> 4
kernel void k(global int *in, global int *out) {
#ifdef __opencl_c_work_group_collective_functions
  *out = work_group_reduce_add(*in);
#endif
}
