// releases: 22 23
// build: -mcpu=gfx942 --device-libs=libclc -cl-std=CL3.0
// build: -march=sm_80 -cl-std=CL3.0
// build: --target=spirv64 -cl-std=CL3.0 -o k.spv && -mcpu=gfx942 --rocm-path=$tools/rocm k.spv
// items: 32
// run: 100 -> 132 100
kernel void k(global int *counter, global int *out) {
  int base;
  if (get_local_id(0) == 0) base = atomic_add(counter, 32);
  base = sub_group_broadcast(base, 0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_local_id(0) == 31) out[0] = *counter, out[1] = base;
}
