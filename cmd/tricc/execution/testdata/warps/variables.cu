__constant__ unsigned factors[2] = {1, 1};
__device__ unsigned calls;

extern "C" __global__ void scaled(const unsigned *in, unsigned *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = in[i] * factors[i % 2];
  atomicInc(&calls, 99);
}
