// build: -mcpu=gfx942
// run: -inf 0x80000000 4.0 -> inf 0 inf 2.0 0.5
kernel void k(global float *in, global float *out) {
  out[0] = pow(in[0], 0.5f);
  out[1] = pow(in[1], 0.5f);
  out[2] = pow(in[1], -0.5f);
  out[3] = sqrt(in[2]);
  out[4] = rsqrt(in[2]);
}
