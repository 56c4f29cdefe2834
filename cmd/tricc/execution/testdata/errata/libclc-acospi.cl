// releases: 23
// build: -march=sm_80
// run: -47.0 0.5 -> nan 0.33333334
kernel void k(global float *in, global float *out) {
  out[0] = acospi((double)in[0]);
  out[1] = acospi((double)in[1]);
}
