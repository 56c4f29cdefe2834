// build: -march=sm_90
// releases: 19 22 23
// run: 2 1.0 -> 0xbf80
kernel void k(global const int *in, global __bf16 *out) { out[0] = -((in[0] > 1) & (as_float(in[1]) < 4)), out[1] = 0; }
