// build: -march=sm_80
// run: nan -> 0 0
kernel void k(global float *in, global long *out) {
  *out = convert_long_sat(*in);
}
