// releases: 22
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// run: 1.0 -> 155
kernel void k(global float *in, global int *out) { *out = 100 * native_tan(*in); }
