// build: -march=sm_80
// run: inf 1.0 -> -1 0
kernel void k(global float2 *in, global int2 *out) {
  *out = isinf(*in);
}
