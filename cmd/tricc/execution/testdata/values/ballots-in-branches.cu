// Each mask is of the threads that ask for it, however alike two calls are.
// build: -mcpu=gfx90a
// releases: 15
// items: 4
// run: 1 0 1 1 -> 0xfd 0xf2 0xfd 0xfd
extern "C" __global__ void k(unsigned *in, unsigned *out) {
  unsigned all = __activemask(), some;
  if (in[threadIdx.x])
    some = __activemask();
  else
    some = __activemask();
  out[threadIdx.x] = all << 4 | some;
}
