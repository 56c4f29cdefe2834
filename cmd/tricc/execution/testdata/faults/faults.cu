// As faults.cl, with 512 bytes of dynamic shared memory.
#define KERNEL extern "C" __global__ void
#define ARGUMENTS int *out, const int *in, int one
#define G int(blockIdx.x * blockDim.x + threadIdx.x)
#define L int(threadIdx.x)

extern __shared__ int dynamic[];
namespace tables { __device__ int counts[4]; }

KERNEL dynamic_after(ARGUMENTS) {
  dynamic[L + one] = 1; // dynamic_after: work-item 127: .* at offset 512 of the dynamic shared memory, which has 512
}

KERNEL variable_after(ARGUMENTS) {
  tables::counts[G + 1000 * one] = 1; // variable_after: work-item 0: .* at offset 4000 of global variable tables::counts, which has 16
}

KERNEL in_prelude(ARGUMENTS) {
  atomicAdd(out + G + one, G); // in_prelude: work-item 255: .* at offset 1024 of argument 0
}

KERNEL asserts(ARGUMENTS) {
  if (G == 0) printf("so far %d\n", one);
  assert(in[G] != 200); // asserts: work-item 200: trap
}

KERNEL two_barriers(ARGUMENTS) {
  if (L % 2 == one) {
    out[G] = 1;
    __syncthreads();
    dynamic[L] = 1;
  } else {
    dynamic[L] = 2;
    __syncthreads(); // two_barriers: ANYWHERE a barrier that not all work-items reach: work-item [01] waits at another
    out[G] = 2;
  }
}

__device__ __noinline__ int descend(volatile int *p, int n) {
  return n == 0 ? 0 : descend(p, n + *p) ^ *p * n; // recurses: ANYWHERE out of memory: its stack has overflowed
}

KERNEL recurses(ARGUMENTS) { out[G] = descend(out, one); }

KERNEL some_return(ARGUMENTS) {
  if (L >= 40 * one) return;
  dynamic[L] = G;
  __syncthreads();
  out[G] = dynamic[39 - L];
  __syncthreads();
}
