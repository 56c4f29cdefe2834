// releases: 22
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// run: -10 -> -2670
double __ocml_i1_f64(double);
kernel void k(global int *in, global int *out) { *out = __ocml_i1_f64(*in); }
