// Included before a source that is compiled with the headers of AMD's SDK.
#pragma once
#pragma clang system_header

#include "hipcc.h"

// Older SDKs call OpenCL's fence by way of hip.bc, a library that holds nothing else.
#pragma redefine_extname __atomic_work_item_fence _Z22atomic_work_item_fencej12memory_order12memory_scope

#include <__clang_hip_runtime_wrapper.h>

#include "rounding.h"

// Their <hip/hip_fp16.h> calls these, which clang 22 has dropped.
#define __llvm_amdgcn_rcp_f16 __builtin_amdgcn_rcph
#define __llvm_amdgcn_rcp_2f16 __tricc_reciprocals
__device__ inline __2f16 __tricc_reciprocals(__2f16 __x) { return {__builtin_amdgcn_rcph(__x.x), __builtin_amdgcn_rcph(__x.y)}; }

// Clang 23 no longer declares those functions of ROCm's libraries that only the SDK calls.
extern "C" {
#define __TRICC_OCML(R, name, ...) __device__ __attribute__((const)) R __ocml_##name(__VA_ARGS__);
#define __TRICC_OCML_HALVES(name) __TRICC_OCML(_Float16, name##_f16, _Float16) __TRICC_OCML(__2f16, name##_2f16, __2f16)
#define __TRICC_OCML_ROUNDING(name) __TRICC_OCML_HALVES(name) __TRICC_OCML(double, name##_f64, double)
#define __TRICC_OCML_TEST(name) __TRICC_OCML(int, name##_f16, _Float16) __TRICC_OCML(__2i16, name##_2f16, __2f16)
__TRICC_OCML_ROUNDING(ceil) __TRICC_OCML_ROUNDING(floor) __TRICC_OCML_ROUNDING(rint) __TRICC_OCML_ROUNDING(trunc)
__TRICC_OCML_HALVES(cos) __TRICC_OCML_HALVES(sin) __TRICC_OCML_HALVES(sqrt) __TRICC_OCML_HALVES(rsqrt) __TRICC_OCML_HALVES(fabs)
__TRICC_OCML_HALVES(exp) __TRICC_OCML_HALVES(exp2) __TRICC_OCML_HALVES(exp10)
__TRICC_OCML_HALVES(log) __TRICC_OCML_HALVES(log2) __TRICC_OCML_HALVES(log10)
__TRICC_OCML_TEST(isinf) __TRICC_OCML_TEST(isnan)
__TRICC_OCML(_Float16, fmax_f16, _Float16, _Float16) __TRICC_OCML(_Float16, fmin_f16, _Float16, _Float16)
__TRICC_OCML(_Float16, fma_f16, _Float16, _Float16, _Float16) __TRICC_OCML(__2f16, fma_2f16, __2f16, __2f16, __2f16)
__TRICC_OCML(float, fma_f32, float, float, float) __TRICC_OCML(double, fma_f64, double, double, double)
__device__ __attribute__((const)) float __ockl_fdot2(__2f16, __2f16, float, bool);
}
