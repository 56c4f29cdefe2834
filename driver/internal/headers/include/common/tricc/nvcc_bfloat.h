// The functions of <cuda_bf16.h> that the prelude has for every processor, and the SDK only from sm_80.
// They are templates, since that header is yet to come.
#pragma once

#include "prelude/bfloat_fma.h"

struct __nv_bfloat16;
struct __nv_bfloat162;

#define __TRICC_FUSED_OF(Type, name) template <class __T, class = char[__is_same(__T, Type) ? 1 : -1]> __TRICC_INLINE __T name(__T __a, __T __b, __T __c)
#define __TRICC_FUSED_BFLOAT(suffix, result)                                                                                    \
  __TRICC_FUSED_OF(__nv_bfloat16, __hfma##suffix) { float __x = __tricc_fma_for_bfloat(__a, __b, __c); return __T(result); }    \
  __TRICC_FUSED_OF(__nv_bfloat162, __hfma2##suffix) { return {__hfma##suffix(__a.x, __b.x, __c.x), __hfma##suffix(__a.y, __b.y, __c.y)}; }
__TRICC_FUSED_BFLOAT(, __x)
__TRICC_FUSED_BFLOAT(_sat, __saturatef(__x))
__TRICC_FUSED_BFLOAT(_relu, __x <= 0 ? 0.0f : __x)
__TRICC_FUSED_OF(__nv_bfloat162, __hcmadd) { return __hfma2(__T{__hneg(__a.y), __a.y}, __T{__b.y, __b.x}, __hfma2(__T{__a.x, __a.x}, __b, __c)); }
