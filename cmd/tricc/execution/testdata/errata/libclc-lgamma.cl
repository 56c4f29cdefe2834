// build: -march=sm_80
// run: -inf -1e-30 -> inf 69
kernel void k(global float *in, global float *out) {
  out[0] = lgamma(in[0]);
  out[1] = as_float((int)lgamma(in[1]));
}
