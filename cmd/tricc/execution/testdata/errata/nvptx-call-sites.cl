// build: -march=sm_80 -g
// run: 4 -> 5
__attribute__((noinline)) int next(int x) { return x + 1; }
kernel void k(global const int *in, global int *out) { *out = next(*in); }
