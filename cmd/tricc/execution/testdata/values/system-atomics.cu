// build: -march=sm_80
// build: -mcpu=gfx942
// releases: 19 22 23
// run: 5 5 1.5 5 5 5 -> 7 0x80000000 3.5 0 9 5
extern "C" __global__ void k(unsigned *in, unsigned *out) {
  atomicAdd_system(in, 2), atomicMax_system(in + 1, 0x80000000), atomicAdd_system((float *)in + 2, 2), atomicInc_system(in + 3, 5);
  atomicCAS_system(in + 4, 5, 9), atomicCAS_system(in + 5, 4, 9);
  for (int i = 0; i < 6; i++) out[i] = in[i];
}
