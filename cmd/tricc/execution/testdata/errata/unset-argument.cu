// One lane reserves space for the warp and broadcasts the result.
// build: -mcpu=gfx942 --device-libs=libclc
// build: -march=sm_80
// items: 32
// run: 100 -> 132 100 100
extern "C" __global__ void k(int *counter, int *out) {
  int base;
  if (threadIdx.x % 32 == 0) base = atomicAdd(counter, 32);
  base = __shfl_sync(0xffffffff, base, 0);
  __syncthreads();
  if (threadIdx.x == 0) out[0] = *counter, out[1] = base;
  if (threadIdx.x == 31) out[2] = base;
}
