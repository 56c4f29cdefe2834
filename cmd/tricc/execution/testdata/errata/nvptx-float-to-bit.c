// build: -march=sm_80
// run: 1.0 0.0 1.5 -> 1 0 1
__attribute__((device_kernel)) void k(const float *in, int *out) {
  for (int i = 0; i < 3; i++)
    out[i] = (unsigned _BitInt(1))in[i];
}
