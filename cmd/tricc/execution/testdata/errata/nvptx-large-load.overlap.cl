// build: -march=sm_80
// run: 1 0 2 0 3 0 -> 1 0 1 0 2 0 3 0
kernel void k(global const ulong *in, global ulong *out) {
  local ulong row[20];
  for (int i = 0; i < 20; i++)
    row[i] = in[i % 4];
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore16(vload16(0, row), 0, row + in[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore4(vload4(0, row), 0, out);
}
