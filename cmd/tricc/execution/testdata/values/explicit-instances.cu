// A library has the instances of its templates, and each variable once.
// build: --target=amdgcn -r -DLIBRARY $source -o libt.bc && -mcpu=gfx942 $source -L. -lt
// build: --target=nvptx64 -r -DLIBRARY $source -o libt.bc && -march=sm_80 $source -L. -lt
// releases: 22
// run: 21 -> 42 43 7 8 1 2
template <class T> __device__ T twice(T x);
template <class T> struct Counter {
  T step;
  __device__ T next();
};
template <class T> __device__ T total = 3;
extern template __device__ int total<int>;
__device__ inline int calls() {
  static int n;
  return ++n;
}
__device__ int callsFromLibrary();

#ifdef LIBRARY
template <class T> __device__ T twice(T x) {
  static T extra;
  return x + x + extra++;
}
template <class T> __device__ T Counter<T>::next() { return total<T> += step; }
template __device__ int twice(int);
template __device__ int total<int>;
template struct Counter<int>;
__device__ int callsFromLibrary() { return calls(); }
#else
extern "C" __global__ void k(int *in, int *out) {
  out[0] = twice(*in), out[1] = twice(*in);
  out[2] = Counter<int>{4}.next(), out[3] = total<int> + 1;
  out[4] = calls(), out[5] = callsFromLibrary();
}
#endif
