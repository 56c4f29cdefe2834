// The code generator may move a choice into its variable's own space, and converts null to match.
// build: -march=sm_50
// build: -march=sm_90
// run: 0 -> 1 1 1 1 1
// run: 1 -> 0 0 0 0 0
__constant__ int table[2] = {1, 2};
__device__ int counter;
__device__ __attribute__((noinline)) int is_null(const int *p) { return p == nullptr; }
extern "C" __global__ void k(int *in, int *out) {
  __shared__ int tile[2];
  int own[2] = {in[1], in[2]};
  out[0] = is_null(in[0] ? tile : nullptr);
  out[1] = is_null(in[0] ? own : nullptr);
  out[2] = is_null(in[0] ? table : nullptr);
  out[3] = is_null(in[0] ? &counter : nullptr);
  int *walk = nullptr;
  for (int i = 0; i < in[0]; i++) walk = tile + in[i + 1];
  out[4] = walk == nullptr;
}
