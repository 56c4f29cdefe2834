// What nvcc leaves to a source stays the source's, beside the rare parts of the prelude and an error in host code.
// releases: 22
// build: -mcpu=gfx90a
// run: 5 -> 6 7 8 9 10 11
struct texture { int shade; };
struct surface { texture paint; };
template <class T> __device__ T __ldcs(const T *p) { return *p + 1; }
template <class T> __device__ T __ldg(const T *p) { return *p + 2; }
template <class T> __device__ T __shfl_xor_sync(unsigned, T x, int, int = 32) { return x + 3; }
template <class T> __device__ T __match_any_sync(unsigned, T x) { return x + 4; }
__device__ double powi(double x, int n) { return x * n; }
void host() { unknown(); }

extern "C" __global__ void k(int *in, int *out) {
  surface s{{(int)norm3df(*in, 0, 0)}};
  out[0] = __ldcs(in), out[1] = __ldg(in), out[2] = __shfl_xor_sync(~0u, *in, 1), out[3] = __match_any_sync(~0u, *in);
  out[4] = powi(*in, 2), out[5] = s.paint.shade + 6;
}
