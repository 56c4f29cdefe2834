// build: -march=sm_80
// run: -5 -1 0 0 7 0 -> 7 0
kernel void k(global long *in, global long *out) {
  *out = mad_sat(in[0], in[1], in[2]);
}
