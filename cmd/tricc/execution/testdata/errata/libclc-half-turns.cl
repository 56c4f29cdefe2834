// build: -march=sm_80
// run: 1.0 0.5 1.5 -1.0 -> 0.0 0.0 0.0 0x80000000 0x80000000 -inf
kernel void k(global float *in, global float *out) {
  out[0] = sinpi(in[0]);
  out[1] = cospi(in[1]);
  out[2] = cospi(in[2]);
  out[3] = sinpi(in[3]);
  out[4] = tanpi(in[0]);
  out[5] = tanpi(in[2]);
}
