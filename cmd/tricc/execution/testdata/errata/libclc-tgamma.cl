// build: -march=sm_80
// run: 30.0 -> 8.841761993739702e30
kernel void k(global float *in, global float *out) {
  *out = tgamma(*in);
}
