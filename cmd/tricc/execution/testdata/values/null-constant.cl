// NVIDIA's first constant lies at address 0.
// build: -march=sm_80
// build: -march=sm_90 -O0
// run: 0 -> -1
// run: 1 -> 8
constant int table[2] = {7, 8};
__attribute__((noinline)) int read(constant int *p, int i) { return p ? p[i] : -1; }
kernel void k(global int *in, global int *out) { out[0] = read(in[0] ? table : 0, in[0]); }
