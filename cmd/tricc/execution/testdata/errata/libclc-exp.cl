// build: -march=sm_80
// run: -140.0 -> 512
kernel void k(global float *in, global float *out) {
  *out = exp2(*in);
}
