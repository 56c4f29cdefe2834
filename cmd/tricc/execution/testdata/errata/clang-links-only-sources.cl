// build: -march=sm_80
// run: 4 -> 5
kernel void k(global int *in, global int *out) { out[get_global_id(0)] = *in + 1; }
