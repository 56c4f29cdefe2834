#ifdef __HIP__
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#endif

#define STEPS(name, T, t, fused)                                       \
  extern "C" __global__ void name(const T *in, T *out) {               \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                     \
    T x = in[3 * i], y = in[3 * i + 1], z = in[3 * i + 2];             \
    out += 10 * i;                                                     \
    out[0] = __##t##div_rn(x, y);                                      \
    out[1] = __##t##div_rn(z, 3);                                      \
    out[2] = __##t##rcp_rn(z);                                         \
    out[3] = __##t##rcp_rn(__##t##sqrt_rn(x));                         \
    out[4] = __##t##add_rn(__##t##mul_rn(x, y), z);                    \
    out[5] = __##t##mul_rn(x, z) - y;                                  \
    out[6] = __##t##sub_rn(y * z, x);                                  \
    out[7] = __##t##sub_rn(__##t##add_rn(x, 1024), 1024);              \
    out[8] = __##t##mul_rn(__##t##mul_rn(x, 3), 7);                    \
    out[9] = fused(x, y, z);                                           \
  }
STEPS(floats, float, f, __fmaf_rn)
STEPS(doubles, double, d, __fma_rn)

// Each gives the neighbours of a value that lies between two: down, toward zero, and up.
extern "C" __global__ void directions(int odd, float part, double third, float *out) {
#define EACH(name, ...) *out++ = name##_rd(__VA_ARGS__), *out++ = name##_rz(__VA_ARGS__), *out++ = name##_ru(__VA_ARGS__);
  EACH(__int2float, odd)
  EACH(__ll2float, odd)
  EACH(__double2float, third)
  EACH(__float2int, part)
#ifdef __NVPTX__
  EACH(__fadd, odd + 1, -1)
#elif !defined(__TRICC_PRELUDE__)
  EACH(__float2half, third)
  EACH(__ll2half, odd / 8190 - 1)
  EACH(__half2int, __float2half(part))
#endif
}
