__device__ int unused;
