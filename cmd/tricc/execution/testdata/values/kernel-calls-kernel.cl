// build: --target=spirv64 -O0
// releases: 19 22
// run: 6 -> 7
// PoCL takes an entry point and a function of the same name for one that calls itself.
kernel void inner(global const int *in, global int *out) { *out = *in + 1; }
kernel void k(global const int *in, global int *out) { inner(in, out); }
