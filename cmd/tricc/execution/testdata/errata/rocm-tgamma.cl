// releases: 22
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// run: -31.079176 0x8c43429 -> 1
kernel void k(global int *in, global int *out) { *out = abs(as_int(tgamma(as_float(in[0]))) - in[1]) <= 16; }
