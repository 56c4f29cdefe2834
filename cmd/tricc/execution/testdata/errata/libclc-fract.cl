// build: -march=sm_80
// run: -inf -> 0x80000000
kernel void k(global float *in, global float *out) {
  float whole;
  *out = fract(*in, &whole);
}
