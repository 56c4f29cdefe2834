// Takes the place of clang's header for threadIdx and its kin, which refuses the copies that nvcc allows.
// Clang's wrapper defines the conversions.
#pragma once

#define __CUDA_BUILTIN_VARS_H
struct uint3;
struct dim3;

#define __TRICC_AXIS(axis, reg)                                                                      \
  static inline __attribute__((always_inline, device)) unsigned __read_##axis() { return __nvvm_read_ptx_sreg_##reg##_##axis(); } \
  __declspec(property(get = __read_##axis)) unsigned axis;
#define __TRICC_INDEX(name, reg)                                \
  struct __cuda_builtin_##name##_t {                            \
    __TRICC_AXIS(x, reg) __TRICC_AXIS(y, reg) __TRICC_AXIS(z, reg) \
    __attribute__((device)) operator dim3() const;              \
    __attribute__((device)) operator uint3() const;             \
  };                                                            \
  static const __attribute__((device)) __cuda_builtin_##name##_t name = {};
__TRICC_INDEX(threadIdx, tid)
__TRICC_INDEX(blockIdx, ctaid)
__TRICC_INDEX(blockDim, ntid)
__TRICC_INDEX(gridDim, nctaid)

__attribute__((device)) const int warpSize = 32;
