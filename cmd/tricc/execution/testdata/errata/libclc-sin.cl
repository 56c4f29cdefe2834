// build: -march=sm_80
// run: 0x80000000 -> 0x80000000 0x80000000
kernel void k(global float *in, global float *out) {
  out[0] = sin((double)*in);
  out[1] = tan((double)*in);
}
