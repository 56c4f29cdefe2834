// Products of small matrices by a warp, as in <mma.h>. NVIDIA has instructions for them. On AMD they are
// shuffles and plain arithmetic, since its matrix cores need all of a wave, which may be two warps.
#pragma once
#pragma clang system_header

#include "bfloat.h"
#include "half.h"
#include "intrinsics.h"

namespace nvcuda {
namespace wmma {
struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
namespace precision { struct tf32; }
enum layout_t { mem_row_major, mem_col_major };

// It rounds to ten bits of fraction, with ties away from zero.
__TRICC_INLINE float __float_to_tf32(float __x) {
  unsigned __bits = __builtin_bit_cast(unsigned, __x);
  return __builtin_bit_cast(float, (__bits & 0x7fffffff) > 0x7f800000 ? 0x7fffe000 : (__bits + 0x1000) & ~0x1fffu);
}

template <class __T> struct __stored { typedef __T __type; };
template <> struct __stored<precision::tf32> { typedef float __type; };

// Each lane has an equal share of the matrix, except that NVIDIA gives it 16 halves of any factor.
template <class __Use, int __m, int __n, int __k, class __T, class __Layout = void> struct fragment {
  typedef __T element_type;
  typedef typename __stored<__T>::__type storage_element_type;
  static constexpr bool __is_sum = __is_same(__Use, accumulator);
  static constexpr int __rows = __is_same(__Use, matrix_b) ? __k : __m, __columns = __is_same(__Use, matrix_a) ? __k : __n;
  static constexpr int num_elements = __is_same(__T, __half) && !__is_sum ? 16 : __rows * __columns / 32, num_storage_elements = num_elements;
  alignas(sizeof(storage_element_type) < 4 ? 4 : sizeof(storage_element_type)) storage_element_type x[num_elements];
};

template <class __Use, int __m, int __n, int __k, class __T, class __L>
__TRICC_INLINE void fill_fragment(fragment<__Use, __m, __n, __k, __T, __L> &__f, const typename __stored<__T>::__type &__x) {
#pragma unroll
  for (auto &__element : __f.x) __element = __x;
}

#ifdef __NVPTX__
// The built-ins take arrays of registers, and constants for the layouts.
template <class __R, class __F> struct __registers {
  __R __at[sizeof(__F) / sizeof(__R)];
  __TRICC_MEMBER __registers() {}
  __TRICC_MEMBER explicit __registers(const __F &__f) { __builtin_memcpy(__at, &__f, sizeof __at); }
  __TRICC_MEMBER void __put(__F &__f) const { __builtin_memcpy((void *)&__f, __at, sizeof __at); }
};
#define __TRICC_IF_SHAPE(m, n, k) if constexpr (__m == m && __n == n && __k == k)
#define __TRICC_SHAPES(X, prefix, ...) \
  __TRICC_IF_SHAPE(16, 16, 16) X(prefix##_m16n16k16, __VA_ARGS__) else __TRICC_IF_SHAPE(32, 8, 16) X(prefix##_m32n8k16, __VA_ARGS__) else __TRICC_IF_SHAPE(8, 32, 16) X(prefix##_m8n32k16, __VA_ARGS__) else
#define __TRICC_FOR_TYPE(T, ...) if constexpr (__is_same(__T, T)) { __VA_ARGS__ static_assert(!__m, "no instruction has this shape for this type"); } else
#define __TRICC_NO_TYPE static_assert(!__m, "no instruction has this type here");

#define __TRICC_LOAD_MATRIX(stem, suffix, R) {                                                       \
    __registers<R, __F> __r;                                                                         \
    if (__by_column) stem##suffix(__r.__at, (const R *)__p, __stride, 1);                            \
    else stem##suffix(__r.__at, (const R *)__p, __stride, 0);                                        \
    __r.__put(__f);                                                                                  \
  }
#define __TRICC_STORE_MATRIX(stem, suffix, R) {                                                      \
    __registers<R, __F> __r(__f);                                                                    \
    if (__by_column) stem##suffix((R *)__p, __r.__at, __stride, 1);                                  \
    else stem##suffix((R *)__p, __r.__at, __stride, 0);                                              \
  }
#define __TRICC_FACTORS(load)                                                                                      \
  __TRICC_FOR_TYPE(__half, __TRICC_SHAPES(__TRICC_LOAD_MATRIX, __hmma, load, int))                                 \
  __TRICC_FOR_TYPE(signed char, __TRICC_SHAPES(__TRICC_LOAD_MATRIX, __imma, load##_s8, int))                       \
  __TRICC_FOR_TYPE(unsigned char, __TRICC_SHAPES(__TRICC_LOAD_MATRIX, __imma, load##_u8, int))                     \
  __TRICC_FOR_TYPE(__nv_bfloat16, __TRICC_SHAPES(__TRICC_LOAD_MATRIX, __mma_bf16, load, int))                      \
  __TRICC_FOR_TYPE(precision::tf32, __TRICC_IF_SHAPE(16, 16, 8) __TRICC_LOAD_MATRIX(__mma_tf32_m16n16k8, load, int) else) \
  __TRICC_FOR_TYPE(double, __TRICC_IF_SHAPE(8, 8, 4) __TRICC_LOAD_MATRIX(__dmma_m8n8k4, load, double) else) __TRICC_NO_TYPE
#define __TRICC_SUMS(X, move, ofIntegers, ofTF32, ofDoubles)                                                       \
  __TRICC_FOR_TYPE(__half, __TRICC_SHAPES(X, __hmma, move##_f16, int))                                             \
  __TRICC_FOR_TYPE(float, __TRICC_SHAPES(X, __hmma, move##_f32, float) __TRICC_IF_SHAPE(16, 16, 8) X(ofTF32, , float) else) \
  __TRICC_FOR_TYPE(int, __TRICC_SHAPES(X, __imma, ofIntegers, int))                                                \
  __TRICC_FOR_TYPE(double, __TRICC_IF_SHAPE(8, 8, 4) X(ofDoubles, , double) else) __TRICC_NO_TYPE

template <class __Use, int __m, int __n, int __k, class __T, class __F> __TRICC_INLINE void __load(__F &__f, const void *__p, unsigned __stride, bool __by_column) {
  if constexpr (__is_same(__Use, matrix_a)) { __TRICC_FACTORS(_ld_a) }
  else if constexpr (__is_same(__Use, matrix_b)) { __TRICC_FACTORS(_ld_b) }
  else { __TRICC_SUMS(__TRICC_LOAD_MATRIX, _ld_c, _ld_c, __mma_tf32_m16n16k8_ld_c, __dmma_m8n8k4_ld_c) }
}
template <int __m, int __n, int __k, class __T, class __F> __TRICC_INLINE void __store(void *__p, const __F &__f, unsigned __stride, bool __by_column) {
  __TRICC_SUMS(__TRICC_STORE_MATRIX, _st_c, _st_c_i32, __mma_m16n16k8_st_c_f32, __dmma_m8n8k4_st_c_f64)
}

#define __TRICC_MULTIPLY(stem, suffix, Out, Factor, In, ...) {                                       \
    __registers<Out, __D> __r;                                                                       \
    stem##suffix(__r.__at, __registers<Factor, __A>(__a).__at, __registers<Factor, __B>(__b).__at, __registers<In, __C>(__c).__at, __layouts, __VA_ARGS__); \
    __r.__put(__d);                                                                                  \
  }
#define __TRICC_OF_HALVES(D, C, ...) \
  if constexpr (__is_same(__T, __half) && __is_same(typename __D::element_type, D) && __is_same(typename __C::element_type, C)) { __TRICC_SHAPES(__TRICC_MULTIPLY, __hmma, __VA_ARGS__, 0); } else
template <int __m, int __n, int __k, class __T, int __layouts, bool __saturates, class __D, class __A, class __B, class __C>
__TRICC_INLINE void __multiply(__D &__d, const __A &__a, const __B &__b, const __C &__c) {
  __TRICC_OF_HALVES(__half, __half, _mma_f16f16, int, int, int) __TRICC_OF_HALVES(__half, float, _mma_f16f32, int, int, float)
  __TRICC_OF_HALVES(float, __half, _mma_f32f16, float, int, int) __TRICC_OF_HALVES(float, float, _mma_f32f32, float, int, float)
  __TRICC_FOR_TYPE(signed char, __TRICC_SHAPES(__TRICC_MULTIPLY, __imma, _mma_s8, int, int, int, __saturates))
  __TRICC_FOR_TYPE(unsigned char, __TRICC_SHAPES(__TRICC_MULTIPLY, __imma, _mma_u8, int, int, int, __saturates))
  __TRICC_FOR_TYPE(__nv_bfloat16, __TRICC_SHAPES(__TRICC_MULTIPLY, __mma_bf16, _mma_f32, float, int, float, 0))
  __TRICC_FOR_TYPE(precision::tf32, __TRICC_IF_SHAPE(16, 16, 8) __TRICC_MULTIPLY(__mma_tf32_m16n16k8, _mma_f32, float, int, float, 0) else)
  __TRICC_FOR_TYPE(double, __TRICC_IF_SHAPE(8, 8, 4) __TRICC_MULTIPLY(__dmma_m8n8k4, _mma_f64, double, double, double, 0) else) __TRICC_NO_TYPE
}
#else
// The lanes hold B column by column and the others row by row, and again if they have room.
template <class __Use, class __F> __TRICC_INLINE unsigned __offset(int __element, unsigned __stride, bool __by_column) {
  constexpr unsigned __length = __is_same(__Use, matrix_b) ? __F::__rows : __F::__columns;
  unsigned __at = (__tricc_lane() % 32 * __F::num_elements + __element) % (__F::__rows * __F::__columns), __line = __at / __length, __along = __at % __length;
  return __by_column == __is_same(__Use, matrix_b) ? __line * __stride + __along : __along * __stride + __line;
}
template <class __Use, int, int, int, class, class __F, class __S> __TRICC_INLINE void __load(__F &__f, const __S *__p, unsigned __stride, bool __by_column) {
  __syncwarp();
#pragma unroll
  for (int __i = 0; __i < __F::num_elements; __i++) __f.x[__i] = __p[__offset<__Use, __F>(__i, __stride, __by_column)];
}
template <int, int, int, class, class __F, class __S> __TRICC_INLINE void __store(__S *__p, const __F &__f, unsigned __stride, bool __by_column) {
#pragma unroll
  for (int __i = 0; __i < __F::num_elements; __i++) __p[__offset<accumulator, __F>(__i, __stride, __by_column)] = __f.x[__i];
  __syncwarp();
}

// The type in which products are added up.
template <class __T> struct __wide { typedef float __type; };
template <> struct __wide<int> { typedef long long __type; };
template <> struct __wide<double> { typedef double __type; };
template <class __W, class __T, class __S> __TRICC_INLINE __W __widen(__S __x) {
  if constexpr (__is_same(__T, precision::tf32)) return __builtin_bit_cast(float, __builtin_bit_cast(unsigned, __x) & ~0x1fffu);
  else return (__W)__x;
}

template <int __m, int __n, int __k, class __T, int, bool __saturates, class __D, class __A, class __B, class __C>
__TRICC_INLINE void __multiply(__D &__d, const __A &__a, const __B &__b, const __C &__c) {
  typedef typename __wide<typename __D::element_type>::__type __W;
  unsigned __first = __tricc_lane() % 32 * __D::num_elements;
  // It fetches one row of A or column of B from the lanes that hold it.
  auto __fetch = [](__W(&__line)[__k], unsigned __index, auto __own) {
    constexpr int __share = decltype(__own)::num_elements;
#pragma unroll
    for (int __i = 0; __i < __k; __i += __share) {
      auto __part = __tricc_shuffle<__tricc_indexed>(-1, __own, (__index * __k + __i) / __share, 32);
#pragma unroll
      for (int __j = 0; __j < __share; __j++) __line[__i + __j] = __widen<__W, __T>(__part.x[__j]);
    }
  };
  __W __row[__k], __column[__k];
  __fetch(__row, __first / __n, __a);
#pragma unroll
  for (int __e = 0; __e < __D::num_elements; __e++) {
    __fetch(__column, __first % __n + __e, __b);
    __W __sum = (__W)__c.x[__e];
#pragma unroll
    for (int __i = 0; __i < __k; __i++) __sum += __row[__i] * __column[__i];
    if (__saturates) __sum = __sum < -0x80000000ll ? -0x80000000ll : __sum > 0x7fffffff ? 0x7fffffff : __sum;
    __d.x[__e] = (typename __D::element_type)__sum;
  }
}
#endif

template <class __Use, int __m, int __n, int __k, class __T, class __L>
__TRICC_INLINE void load_matrix_sync(fragment<__Use, __m, __n, __k, __T, __L> &__f, const typename __stored<__T>::__type *__p, unsigned __stride) {
  static_assert(!__is_same(__L, void), "an accumulator needs mem_row_major or mem_col_major as a fourth argument");
  __load<__Use, __m, __n, __k, __T>(__f, __p, __stride, __is_same(__L, col_major));
}
template <int __m, int __n, int __k, class __T>
__TRICC_INLINE void load_matrix_sync(fragment<accumulator, __m, __n, __k, __T> &__f, const typename __stored<__T>::__type *__p, unsigned __stride, layout_t __layout) {
  __load<accumulator, __m, __n, __k, __T>(__f, __p, __stride, __layout == mem_col_major);
}
template <int __m, int __n, int __k, class __T>
__TRICC_INLINE void store_matrix_sync(typename __stored<__T>::__type *__p, const fragment<accumulator, __m, __n, __k, __T> &__f, unsigned __stride, layout_t __layout) {
  __store<__m, __n, __k, __T>(__p, __f, __stride, __layout == mem_col_major);
}

// Saturation keeps integers from wrapping, and makes floats finite: the largest of their sign, or 0 for NaN.
template <int __m, int __n, int __k, class __D, class __T, class __LA, class __LB, class __C>
__TRICC_INLINE void mma_sync(fragment<accumulator, __m, __n, __k, __D> &__d, const fragment<matrix_a, __m, __n, __k, __T, __LA> &__a,
                             const fragment<matrix_b, __m, __n, __k, __T, __LB> &__b, const fragment<accumulator, __m, __n, __k, __C> &__c, bool __saturates = false) {
  constexpr int __layouts = 2 * __is_same(__LA, col_major) + __is_same(__LB, col_major);
  if constexpr (__is_same(__D, int))
    if (__saturates) return __multiply<__m, __n, __k, __T, __layouts, true>(__d, __a, __b, __c);
  __multiply<__m, __n, __k, __T, __layouts, false>(__d, __a, __b, __c);
  if constexpr (!__is_same(__D, int))
    if (__saturates) {
      typedef decltype(__builtin_choose_expr(sizeof(__D) == 8, 0.0, 0.0f)) __W;
      const __W __most = sizeof(__D) == 2 ? 65504 : sizeof(__D) == 4 ? __FLT_MAX__ : __DBL_MAX__;
#pragma unroll
      for (__D &__x : __d.x) {
        __W __w = __x;
        __x = __w != __w ? 0 : __w > __most ? __most : __w < -__most ? -__most : __w;
      }
    }
}
} // namespace wmma
} // namespace nvcuda
