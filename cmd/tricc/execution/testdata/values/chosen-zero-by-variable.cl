// build: -march=sm_80
// run: 0x80000000 0x80000000 -> 0 0
constant float limits[2] = {0, 3};
float smaller(float a, float b) { return a < b ? a : b; }
kernel void k(global const float *in, global float *out) {
  out[0] = in[0] < limits[0] ? in[0] : limits[0];
  out[1] = smaller(in[1], 0);
}
