// build: -mcpu=gfx942
// items: 128
// run: 2 -> 2
kernel void k(global uint *restrict in, global uint *restrict out) {
  local uint tile[2][128];
  uint i = get_local_id(0), n = in[0];
  tile[0][i] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma nounroll
  for (uint j = 0; j < n; j++) {
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[~j & 1][i] = tile[j & 1][127 - i] + 1;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i == 0) out[0] = tile[n & 1][64];
}
