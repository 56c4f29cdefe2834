// build: -march=sm_80
// run: 0 0 -> nan
kernel void k(global ulong *in, global float *out) {
  *out = nan(*in);
}
