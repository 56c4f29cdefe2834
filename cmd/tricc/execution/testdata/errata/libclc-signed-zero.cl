// build: -march=sm_80
// run: 0x80000000 -> 0x80000000 0x80000000 0x80000000 0x80000000
kernel void k(global float *in, global float *out) {
  double x = *in;
  vstore4(convert_float4((double4)(asin(x), atan(x), erf(x), expm1(x))), 0, out);
}
