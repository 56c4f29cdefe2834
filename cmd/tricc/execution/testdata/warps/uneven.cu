// Each pair of lanes has its own number of turns, and all meet afterwards.
extern "C" __global__ void uneven(const unsigned *in, unsigned *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x, x = in[i];
  for (unsigned turn = 0, turns = in[i & ~1] % 5; turn < turns; turn++) x = 3 * x + __shfl_xor_sync(3u << (i & 30), x, 1);
  out[i] = __shfl_xor_sync(~0u, x, 16);
}
