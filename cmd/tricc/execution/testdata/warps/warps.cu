// Warps that part and meet, as CUDA's sources have them. Each kernel has a word of each buffer for each thread.
#define KERNEL(name) extern "C" __global__ void name(const unsigned *in, unsigned *out)
#define I (blockIdx.x * blockDim.x + threadIdx.x)
constexpr unsigned all = ~0u;

struct Pair { unsigned sum, count; };

static __device__ __noinline__ Pair warp_sum(Pair p) {
  for (int step = 16; step; step /= 2) p.sum += __shfl_xor_sync(all, p.sum, step);
  return p;
}

// Only the first warp makes the second round of shuffles.
KERNEL(block_sum) {
  __shared__ unsigned sums[32];
  Pair own{in[I], 0};
  unsigned sum = warp_sum(own).sum;
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x < 32) sum = warp_sum({threadIdx.x < blockDim.x / 32 ? sums[threadIdx.x] : 0, 0}).sum;
  out[I] = sum - own.sum;
}

// Each warp has its own number of turns, and the second returns before any.
KERNEL(rotations) {
  unsigned x = in[I], warp = threadIdx.x / 32;
  if (warp == 1) return;
  for (unsigned turn = 0; turn <= warp; turn++) x = 3 * __shfl_sync(all, x, threadIdx.x + 1) + turn;
  out[I] = x;
}

// The lanes that skip the vote must wait for the others before the next turn.
KERNEL(votes) {
  unsigned x = in[I], seen = 0;
  for (int bit = 0; bit < 3; bit++) {
    unsigned set = __ballot_sync(all, x >> bit & 1);
    if (x >> bit & 1) seen += __ballot_sync(set, x & 8);
  }
  out[I] = seen;
}

// The last steps count on the lanes to keep in step.
static __device__ void finish(volatile unsigned *sums) {
  for (int step = 32; step; step /= 2) sums[threadIdx.x] += sums[threadIdx.x + step];
}
KERNEL(lockstep) {
  __shared__ unsigned sums[128];
  sums[threadIdx.x] = in[I];
  __syncthreads();
  if (threadIdx.x < 64) sums[threadIdx.x] += sums[threadIdx.x + 64];
  __syncthreads();
  if (threadIdx.x < 32) finish(sums);
  __syncthreads();
  out[I] = sums[0];
}

// The whole block comes to each shuffle.
KERNEL(uniform) {
  unsigned long long x = in[I] * 0x100000001ull;
  for (int step = 1; step < 32 && step < blockDim.x; step *= 2) x += __shfl_xor_sync(all, x, step);
  out[I] = x >> 16;
}

// The barrier does not wait for the threads that have returned.
extern __shared__ unsigned places[];
static __device__ __noinline__ unsigned mirrored(unsigned last) { return places[last - threadIdx.x]; }
KERNEL(early) {
  if (threadIdx.x >= 100) return;
  places[threadIdx.x] = in[I];
  __syncthreads();
  out[I] = mirrored(99);
}

// A pointer to one of a thread's own variables outlives its turn.
KERNEL(escaping) {
  if (threadIdx.x < 32) return;
  unsigned even = 0, odd = 1, *own = in[I] % 2 ? &odd : &even;
  *own += __shfl_xor_sync(all, in[I], 1);
  __syncwarp();
  out[I] = in[I] % 2 ? odd : even;
}

// Nor for those that have left a loop on their way out.
KERNEL(halving) {
  __shared__ unsigned sums[128];
  sums[threadIdx.x] = in[I];
  for (unsigned left = blockDim.x / 2; __syncthreads(), left; left /= 2) {
    if (threadIdx.x >= left) return;
    sums[threadIdx.x] += sums[threadIdx.x + left];
  }
  out[I] = sums[0];
}
KERNEL(strided) {
  __shared__ unsigned words[128];
  unsigned sum = 0;
  for (unsigned i = threadIdx.x; i < 200; i += blockDim.x) {
    words[threadIdx.x] = in[i];
    __syncthreads();
    sum = 3 * sum + words[threadIdx.x ^ 1];
    __syncthreads();
  }
  out[I] = sum;
}

// The first warp waits in a loop for the last.
KERNEL(waiting) {
  __shared__ unsigned words[128], arrivals;
  if (threadIdx.x == 0) arrivals = 0;
  __syncthreads();
  words[threadIdx.x] = in[I];
  __threadfence_block();
  atomicAdd(&arrivals, 1);
  while (atomicAdd(&arrivals, 0) < blockDim.x) __nanosleep(20);
  __threadfence_block();
  out[I] = words[127 - threadIdx.x];
}

// A warp holds the lock across a shuffle, while the others spin.
static __device__ void acquire(int *lock) {
  while (atomicCAS(lock, 0, 1)) {}
  __threadfence_block();
}
KERNEL(locked) {
  __shared__ int lock;
  __shared__ unsigned total;
  if (threadIdx.x == 0) lock = total = 0;
  __syncthreads();
  if (threadIdx.x % 32 == 0) acquire(&lock);
  unsigned sum = threadIdx.x < 96 ? warp_sum({in[I], 0}).sum : 0;
  if (threadIdx.x % 32 == 0) {
    total += sum;
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  __syncthreads();
  out[I] = total;
}

// A function that is passed by its name must end as a plain call, though it waits in a variable for several rounds.
static __device__ unsigned add(unsigned a, unsigned b) { return a + b; }
template <class F> static __device__ unsigned butterfly(unsigned x, F &&combine) {
  for (int step = 16; step; step /= 2) x = combine(x, __shfl_xor_sync(all, x, step));
  return x;
}
template <class F> static __device__ unsigned reduce(unsigned x, F combine) { return butterfly(x, combine); }
KERNEL(passed) {
  if (threadIdx.x >= 32) out[I] = reduce(in[I], add);
}
