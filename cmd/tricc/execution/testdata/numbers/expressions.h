// What the kernels that numbers_test.go writes have in common. The source is CUDA or HIP.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#include <hip/hip_bf16.h>
#include <hip/hip_fp8.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_complex.h>
#include <hip/hip_math_constants.h>
#define VENDOR(name) __hip_##name
#define CONSTANT(name) HIP_##name
#define OPTION(name) __HIP_##name
#define COMPLEX(name) hip##name
#else
#include <cuda_fp16.h>
#include <cuda_bf16.h>
#include <cuda_fp8.h>
#include <cuComplex.h>
#include <math_constants.h>
#define VENDOR(name) __nv_##name
#define CONSTANT(name) CUDART_##name
#define OPTION(name) __NV_##name
#define COMPLEX(name) cu##name
#endif
#include <cmath>

typedef VENDOR(bfloat16) bfloat16;
typedef VENDOR(bfloat162) bfloat162;

struct Row { double x[3], y[3], wide; long long whole; };

// Each result becomes a double, and a pair two.
struct Output {
  double *at;
  template <class T> __device__ void operator()(T v) { *at++ = v; }
  __device__ void operator()(half v) { *at++ = __half2float(v); }
  __device__ void operator()(bfloat16 v) { *at++ = __bfloat162float(v); }
  __device__ void operator()(half2 v) { (*this)(__low2half(v)), (*this)(__high2half(v)); }
  __device__ void operator()(bfloat162 v) { (*this)(v.x), (*this)(v.y); }
  __device__ void operator()(float2 v) { *at++ = v.x, *at++ = v.y; }
  __device__ void operator()(double2 v) { *at++ = v.x, *at++ = v.y; }
};

template <class T, class U> __device__ T bits(U from) {
  T to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class T> __device__ T added(T x, T y) { return x += y; }
template <class T> __device__ T stepped(T x) { return ++x, x--, x; }
template <class T> __device__ T cosine_of_half_turns(T x) {
  T sine, cosine;
  if constexpr (sizeof x == 4) sincospif(x, &sine, &cosine); else sincospi(x, &sine, &cosine);
  return cosine;
}
template <class T> __device__ int low_quotient(T x, T y) {
  int quotient;
  return std::remquo(x, y, &quotient), quotient % 8;
}

// Sources define such functions for the releases that lack them.
#if defined(__HIPCC__) || CUDART_VERSION < 12000
static __device__ unsigned __hgt2_mask(half2 a, half2 b) { return 0xffffu * __hgt(__low2half(a), __low2half(b)) | 0xffff0000u * __hgt(__high2half(a), __high2half(b)); }
#endif

float on_the_host(half h) { return __half2float(__float2half(2)) + __bfloat162float(__float2bfloat16(__half2float(h))); }

// Neighbours in one word are updated at once.
extern "C" __global__ void sums(half *halves, half2 *pair, bfloat16 *bfloats, bfloat162 *bfloat_pair) {
  float step = threadIdx.x % 2 ? 2 : -1;
  atomicAdd(halves + threadIdx.x % 2, __float2half(step));
  atomicAdd(pair, __floats2half2_rn(1, step));
  atomicAdd(bfloats + threadIdx.x % 2, __float2bfloat16(step));
  atomicAdd(bfloat_pair, __floats2bfloat162_rn(1, step));
}
