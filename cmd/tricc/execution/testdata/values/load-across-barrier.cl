// build: --target=spirv64
// build: --target=spirv64 -O0
// items: 8
// run: 5 3 8 1 7 2 6 4 -> 1 5 3 7 2 6 4 8
kernel void k(global int *in, global int *out) {
  local int a[8];
  int i = get_local_id(0);
  a[i] = in[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int s = 1; s < 8; s *= 2) {
    int other = a[i ^ s], mine = a[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    a[i] = (other < mine) == !(i & s) ? other : mine;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[i] = a[i];
}
