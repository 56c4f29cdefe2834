// build: -march=sm_80
// run: 0x7fffffff -> 0x4effffff
kernel void k(global int *in, global float *out) {
  *out = convert_float_rtz(*in);
}
