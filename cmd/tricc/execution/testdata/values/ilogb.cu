// CUDA's value for a NaN is not OpenCL's.
// releases: 22
// build: -mcpu=gfx942
// build: -march=sm_80
// run: 0x7fc00000 0x7f800000 0 0x41200000 -> 0x80000000 0x7fffffff 0x80000000 3 0x80000000 0x7fffffff 0x80000000 3
extern "C" __global__ void k(float *in, int *out) {
  for (int i = 0; i < 4; i++) out[i] = ilogbf(in[i]), out[4 + i] = ilogb((double)in[i]);
}
