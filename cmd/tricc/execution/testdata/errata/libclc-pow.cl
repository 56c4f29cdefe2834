// build: -march=sm_80
// run: 3.0 0.25 -> inf 0 0 inf
kernel void k(global float *in, global float *out) {
  for (int i = 0; i < 4; i++)
    out[i] = pow((double)in[i & 1], i < 2 ? DBL_MAX : -DBL_MAX);
}
