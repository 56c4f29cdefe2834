// Valid as CUDA and as HIP, with the prelude and with an SDK. languages_test.go has what each
// kernel must compute.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif

#define KERNEL extern "C" __global__

static __device__ __attribute__((noinline)) int second(const int *p) { return p[1]; }

__device__ const int table[] = {10, 20, 30, 40};
__constant__ int scales[] = {1, 2, 3, 4};
__device__ int offsets[] = {0, 1000};

KERNEL void __launch_bounds__(64) memory(int *out, const int *__restrict__ in) {
  __shared__ int tile[65];
  unsigned me = threadIdx.x, i = blockIdx.x * blockDim.x + me;
  int own[] = {0, (int)i};
  tile[me + 1] = in[i];
  __syncthreads();
  out[i] = second(&tile[63 - me]) + second(own) + second(&table[me % 3]) * scales[me % 4] + second(offsets);
}

struct settings { char step; double scale; short bias[3]; };

// The high half of `whole` lies in the padding of `sparse`.
union padded { struct { char tag; double wide; } sparse; long long whole; };
static __device__ __attribute__((noinline)) union padded same(union padded u) { return u; }

KERNEL void arguments(int *out, char c, settings s, long long big) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  union padded u;
  u.whole = big;
  s.step += i % 2;
  out[i] = c + s.step + (int)s.scale + s.bias[i % 3] + (int)(same(u).whole >> 32);
}

KERNEL void atomics(int *out, float *sum) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&out[0], __syncthreads_count(true));
  atomicMin(&out[1], 5 - i);
  atomicMax(&out[2], i);
  atomicOr(&out[3], 1 << i % 8);
  if (atomicCAS(&out[4], 0, 7) == 0)
    atomicExch(&out[5], 9);
  atomicAdd(sum, 0.5f);
}

KERNEL void mathematics(float *x) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  int exponent;
  float fraction = frexpf(x[i], &exponent);
  x[i] = sin(x[i]) + __builtin_cosf(1000 * x[i]) + powf(x[i], 1.5f) + sqrtf(x[i]) + ldexpf(fraction, exponent + 1);
}

KERNEL void library(float *out, float seven, float billion, float huge) {
  _Complex float quotient = __builtin_complex(seven * huge, 2 * huge) / __builtin_complex(2 * huge, 2 * huge);
  _Complex float square = quotient * quotient;
  out[0] = __builtin_fmodf(billion, seven), out[1] = __builtin_powif(seven, (int)seven - 5);
  out[2] = __real__ square, out[3] = __imag__ square;
  atomicExch(&out[4], seven / 2);
}

KERNEL void intrinsics(int *out, unsigned low, unsigned high, float third) {
  out[0] = __byte_perm(low, high, 0x7250), out[1] = __funnelshift_l(low, high, 40), out[2] = __funnelshift_r(low, high, 8);
  out[3] = __usad(low, high, 1), out[4] = __double2hiint(__hiloint2double(high, low)), out[5] = __float2int_rd(-third);
#if defined(__HIPCC__) && defined(__AMDGCN__)
  out[6] = (int4{(int)low} >> 8 & int4(1, 2, 3, 255)).w;
#else
  out[6] = low >> 8 & 255;
#endif
}

// Past 2048, a half holds only even numbers.
KERNEL void halves(float *out, float big) {
  half x = big, one = 1.0f;
  out[0] = x + one + one, out[1] = __hfma(x + x, one, __float2half(3)), out[2] = __high2float(__floats2half2_rn(1, 3) * __float2half2_rn(big));
}

// These have CUDA's meanings, which older releases of HIP's headers lack.
#ifdef __TRICC_PRELUDE__
KERNEL void rounding(float *out, half *sums, float third, unsigned largest) {
  out[0] = __fsub_rn(__fmul_rn(third, 3), 1), out[1] = __uint2float_rz(largest);
  atomicAdd(&sums[threadIdx.x % 2], __int2half_rn(threadIdx.x % 2 ? 1 : -1));
}
#endif

#ifdef __HIPCC__
#define SYNC(name, ...) name(__VA_ARGS__)
#else
#define SYNC(name, ...) name##_sync(0xffffffff, __VA_ARGS__)
#endif

KERNEL void warps(int4 *shuffled, int4 *voted) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  long long wide = SYNC(__shfl_xor, (long long)i << 32, 5);
  shuffled[i] = make_int4(SYNC(__shfl, i, 3, 16), SYNC(__shfl_up, i, 2), SYNC(__shfl_down, i, 4, 8), wide >> 32);
  voted[i] = make_int4(warpSize, __popcll(SYNC(__ballot, i % 64 < 40)), SYNC(__any, i == 33), SYNC(__all, i != 33));
}

// The dynamic array must not overlap the static one.
KERNEL void dynamic(int *out) {
  __shared__ int fixed[64];
  extern __shared__ int sized[];
  fixed[threadIdx.x] = threadIdx.x;
  sized[threadIdx.x] = 100 * gridDim.x;
  __syncthreads();
  out[blockIdx.x * blockDim.x + threadIdx.x] = fixed[63 - threadIdx.x] + sized[63 - threadIdx.x];
}
