// releases: 23
// build: -march=sm_80
// run: 2.0 -140.0 -> 512 512 512
kernel void k(global float *in, global float *out) {
  out[0] = pow(in[0], in[1]);
  out[1] = powr(in[0], in[1]);
  out[2] = pown(in[0], (int)in[1]);
}
