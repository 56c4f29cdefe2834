// Together they do not fit NVIDIA's bank of constants.
// build: -march=sm_80
// run: 2 -> 3 9
constant int a[10000] = {1, 2, 3}, b[10000] = {7, 8, 9};
kernel void k(global int *in, global int *out) { out[0] = a[in[0]]; out[1] = b[in[0]]; }
