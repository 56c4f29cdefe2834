// build: -march=sm_80
// run: 3 4 -> 3 4 1
struct Record { int values[32], count; };
__device__ Record latest;
__device__ __noinline__ void fetch(Record *to) {
  Record changed = latest;
  changed.count++;
  *to = changed;
}
extern "C" __global__ void k(const int *in, int *out) {
  latest.values[0] = in[0], latest.values[31] = in[1];
  __shared__ Record seen;
  Record own;
  fetch(&own), fetch(&seen);
  out[0] = own.values[0], out[1] = seen.values[31], out[2] = own.count;
}
