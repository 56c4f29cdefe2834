// What the kernels that TestIntrinsics writes have in common.
#ifdef __HIPCC__
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_runtime.h>
#else
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#endif

namespace cg = cooperative_groups;
typedef unsigned long long u64;

#define THREADS 512
#ifdef __HIPCC__
#define ALL ~0ull
#else
#define ALL ~0u
#endif

// `in` has three words for each thread, `out` one for each row and thread, and `memory` is zeros.
#define KERNEL(name)                                                                                         \
  extern "C" __global__ void __launch_bounds__(sum<128, 128>(), 1) name(const unsigned *in, unsigned *out, unsigned *memory)
#define INPUTS                                                                                               \
  const unsigned i = blockIdx.y * 256 + threadIdx.z * 64 + threadIdx.y * 16 + threadIdx.x;                   \
  const unsigned a = in[i], b = in[THREADS + i], c = in[2 * THREADS + i]
#define ROW(n, ...) out[n * THREADS + i] = (__VA_ARGS__)

template <int x, int y> __host__ __device__ constexpr int sum() { return x + y; }

template <class To, class From> __device__ To as(From x) {
  To y;
  memcpy(&y, &x, sizeof y);
  return y;
}
__device__ inline u64 join(unsigned low, unsigned high) { return (u64)high << 32 | low; }
__device__ inline unsigned fold(u64 x) { return x + 3 * (x >> 32); }

// A map x -> scale * x + shift. To compose them is associative, and shows any mistake of order.
struct Affine {
  unsigned scale, shift;
};
struct Compose {
  __device__ Affine operator()(Affine g, Affine f) const { return {f.scale * g.scale, f.shift * g.scale + g.shift}; }
};

// Each thread gets the value of the next in its group, through memory.
static __device__ __noinline__ unsigned rotate(const cg::thread_group &group, unsigned *places, unsigned x) {
  places[group.thread_rank()] = x;
  group.sync();
  x = places[(group.thread_rank() + 1) % group.size()];
  group.sync();
  return x;
}

template <class T> __device__ unsigned digest(T x) {
  unsigned char bytes[sizeof x];
  memcpy(bytes, &x, sizeof x);
  unsigned sum = 0;
  for (unsigned char byte : bytes) sum = 31 * sum + byte;
  return sum;
}

// A thread's own 32 bytes. A load must see a store that comes after an earlier load.
#define RELOAD(T, load, store)                        \
  ({                                                  \
    T *own = (T *)(memory + 8 * i);                   \
    store(own, load((const T *)in + i % 64));         \
    unsigned first = digest(load(own));               \
    *own = ((const T *)in)[i % 64 + 1];               \
    first ^ 2 * digest(load(own));                    \
  })
