// The hardware's approximations, within the accuracy of OpenCL's relaxed mathematics. Each result is in thousandths.
// build: -march=sm_80 -cl-std=CL3.0 -cl-fast-relaxed-math
// build: -mcpu=gfx90a -cl-std=CL3.0 -cl-fast-relaxed-math
// build: -cl-std=CL3.0 -cl-fast-relaxed-math -o k.spv && -march=sm_70 k.spv
// releases: 22
// run: -2.0 3.0 0.0 0.5 -> -8000 4000 1000 1414 -909 141 -990 479 878 546 135 3162 1099 1585 477 1732 -964 1000 -32000 9000
kernel void k(global float *in, global int *out) {
  float negative = in[0], three = in[1], zero = in[2], part = in[3], cosine;
  float2 pair = sin((float2)(negative, three)), powers = pow((float2)(negative, three), (float2)(5, 2));
  float results[] = {
      pow(negative, three), pow(negative, three - 1), pow(zero, zero), powr(-negative, part),
      pair.x, pair.y, cos(three), sincos(part, &cosine), cosine, tan(part),
      exp(negative), exp10(part), log(three), log2(three), log10(three), sqrt(three),
      tanh(negative), tanh(part * 1e-9f) * 2e9f, pow(negative, 5), powers.y};
  for (int i = 0; i < sizeof results / sizeof *results; i++)
    out[i] = (int)rint(1000 * results[i]);
}
