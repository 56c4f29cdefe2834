// build: -march=sm_80
// run: 0 0x80000000 -> 0x7fffffff
kernel void k(global int *in, global int *out) {
  *out = sub_sat(in[0], in[1]);
}
