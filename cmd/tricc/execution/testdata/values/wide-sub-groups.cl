// build: -march=sm_80 -cl-std=CL3.0
// releases: 22
// items: 40 2
// run: 0 -> 0 33 63 0x100 0x10f
__attribute__((qcom_reqd_sub_group_size("half"))) kernel void k(global int *in, global int *out) {
  const int shown[] = {0, 33, 63, 64, 79};
  for (int i = 0; i < 5; i++)
    if (get_local_linear_id() == shown[i])
      out[i] = get_sub_group_id() << 8 | get_sub_group_local_id();
}
