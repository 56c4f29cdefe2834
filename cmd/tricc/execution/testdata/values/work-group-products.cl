// build: -mcpu=gfx942 -cl-std=CL3.0
// build: --target=spirv64 -cl-std=CL3.0 -o k.spv && -march=sm_80 k.spv
// releases: 22
// items: 35 2
// run: 0 -> 128.0 0x7f 2187 0 6
// Clang does not declare these, but other producers' SPIR-V has their instructions.
__attribute__((overloadable)) float work_group_reduce_mul(float);
__attribute__((overloadable)) uchar work_group_scan_inclusive_or(uchar);
__attribute__((overloadable)) long work_group_scan_exclusive_mul(long);
__attribute__((overloadable)) int work_group_scan_exclusive_xor(int);

kernel void k(global int *in, global int *out) {
  int i = get_local_linear_id();
  float product = work_group_reduce_mul(i % 10 ? 1.0f : 2.0f);
  uchar bits = work_group_scan_inclusive_or((uchar)(1 << i / 10));
  long power = work_group_scan_exclusive_mul(i % 10 ? 1L : 3L);
  int parity = work_group_scan_exclusive_xor(i % 10 == 9 ? i / 10 : 0);
  if (i == 0) out[0] = as_int(product), out[3] = parity;
  if (i == 69) out[1] = bits, out[2] = power, out[4] = parity + 5;
}
