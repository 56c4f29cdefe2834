// build: -march=sm_80
// run: 8 5 6 -> 5 6 7 8 5 6
constant int table[2] = {7, 8};
__attribute__((noinline)) void publish(global int *to, const int *from, uint size) { __builtin_memmove(to, from, size); }
kernel void k(global const int *in, global int *out) {
  local int row[8];
  __builtin_memmove(row, in + 1, in[0]);
  barrier(CLK_LOCAL_MEM_FENCE);
  __builtin_memmove(out, row, in[0]);
  __builtin_memmove(out + 2, table, in[0]);
  int own[2] = {in[1], in[2]};
  publish(out + 4, own, in[0]);
}
