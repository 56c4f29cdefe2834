// build: -march=sm_80
// run: -5 -> -10 -1
// The module must assemble with this kernel in it.
__attribute__((device_kernel)) void odd(_BitInt(33) n, unsigned _BitInt(7) m, long *out) { *out = n + m; }
__attribute__((noinline)) _BitInt(33) twice(_BitInt(33) n) { return n + n; }
__attribute__((device_kernel)) void k(int *in, long *out) { *out = twice(*in); }
