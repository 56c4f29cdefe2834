// build: -march=sm_80
// build: -march=sm_80 -O0
// releases: 15 22 23
// run: 1 -> 64 5 7 9 11 2 13
constant int WARP_SZ[2] = {32, 64}, größe[2] = {4, 5}, _[2] = {6, 7}, inlined_at[2] = {8, 9}, k_param_1[2] = {10, 11};
__attribute__((noinline)) int retval0(int x) { return 2 * x; }
__attribute__((noinline)) int größer(int x) { return x + 12; }
kernel void k(global const int *in, global int *out) {
  int i = in[0];
  out[0] = WARP_SZ[i], out[1] = größe[i], out[2] = _[i], out[3] = inlined_at[i], out[4] = k_param_1[i];
  out[5] = retval0(i), out[6] = größer(i);
}
