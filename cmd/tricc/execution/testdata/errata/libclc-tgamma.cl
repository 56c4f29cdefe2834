// build: -march=sm_80
// run: 13.0 -> 479001600.0
kernel void k(global float *in, global float *out) {
  *out = tgamma(*in);
}
