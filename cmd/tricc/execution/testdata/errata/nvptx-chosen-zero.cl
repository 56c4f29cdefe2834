// build: -march=sm_80
// run: 0x80000000 0 -> 0 0
// run: -2.0 3 -> -2.0 -3.0
kernel void k(global const float *in, global float *out) {
  float difference = 0.0f - as_int(in[1]);
  out[0] = in[0] < 0 ? in[0] : 0;
  out[1] = difference <= 2.5f ? difference : 2.5f;
}
