// releases: 23
// build: -march=sm_80
// run: 0xffffffff 0x7fefffff 0 0x40040000 -> 0.5
kernel void k(global double *in, global float *out) {
  *out = fmod(in[0], in[1]);
}
