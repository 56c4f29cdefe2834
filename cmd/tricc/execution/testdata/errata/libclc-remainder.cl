// build: -march=sm_80
// run: 100 7 -> 2 2
kernel void k(global float *in, global float *out) {
  out[0] = fmod(in[0], in[1]);
  out[1] = remainder(in[0], in[1]);
}
