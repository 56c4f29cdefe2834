// The functions on integers that CUDA and HIP add to C's.
#pragma once

#define __TRICC_ORDER(R, T, U)                                                      \
  static inline __host__ __device__ R min(T __x, U __y) { return (R)__y < (R)__x ? (R)__y : (R)__x; } \
  static inline __host__ __device__ R max(T __x, U __y) { return (R)__y > (R)__x ? (R)__y : (R)__x; }
#define __TRICC_INTEGER_ORDER(T)                                                    \
  __TRICC_ORDER(T, T, T) __TRICC_ORDER(unsigned T, unsigned T, unsigned T)          \
  __TRICC_ORDER(unsigned T, T, unsigned T) __TRICC_ORDER(unsigned T, unsigned T, T)
__TRICC_INTEGER_ORDER(int)
__TRICC_INTEGER_ORDER(long)
__TRICC_INTEGER_ORDER(long long)

__TRICC_INLINE unsigned umin(unsigned __x, unsigned __y) { return min(__x, __y); }
__TRICC_INLINE unsigned umax(unsigned __x, unsigned __y) { return max(__x, __y); }

__TRICC_INLINE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__TRICC_INLINE int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__TRICC_INLINE int __clz(int __x) { return __x ? __builtin_clz(__x) : 32; }
__TRICC_INLINE int __clzll(long long __x) { return __x ? __builtin_clzll(__x) : 64; }
__TRICC_INLINE int __ffs(int __x) { return __builtin_ffs(__x); }
__TRICC_INLINE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__TRICC_INLINE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__TRICC_INLINE unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }

__TRICC_INLINE unsigned __umul24(unsigned __x, unsigned __y) { return (__x & 0xffffff) * (__y & 0xffffff); }
__TRICC_INLINE int __mul24(int __x, int __y) {
  return (unsigned)((int)((unsigned)__x << 8) >> 8) * (unsigned)((int)((unsigned)__y << 8) >> 8);
}
__TRICC_INLINE int __mulhi(int __x, int __y) { return (long long)__x * __y >> 32; }
__TRICC_INLINE unsigned __umulhi(unsigned __x, unsigned __y) { return (unsigned long long)__x * __y >> 32; }
#ifdef __SPIRV__ // for which clang has no __int128
__device__ long long __mul64hi(long long, long long) __TRICC_OPENCL("_Z6mul_hill");
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long) __TRICC_OPENCL("_Z6mul_himm");
#else
__TRICC_INLINE long long __mul64hi(long long __x, long long __y) { return (__int128)__x * __y >> 64; }
__TRICC_INLINE unsigned long long __umul64hi(unsigned long long __x, unsigned long long __y) {
  return (unsigned __int128)__x * __y >> 64;
}
#endif

__TRICC_INLINE int __hadd(int __x, int __y) { return (long long)__x + __y >> 1; }
__TRICC_INLINE unsigned __sad(int __x, int __y, unsigned __z) { return (unsigned)max(__x, __y) - min(__x, __y) + __z; }
__TRICC_INLINE unsigned __usad(unsigned __x, unsigned __y, unsigned __z) { return max(__x, __y) - min(__x, __y) + __z; }

__TRICC_INLINE unsigned long long __tricc_join(unsigned __low, unsigned __high) { return (unsigned long long)__high << 32 | __low; }
__TRICC_INLINE unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __n) {
  return __tricc_join(__low, __high) << __n % 32 >> 32;
}
__TRICC_INLINE unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __n) {
  return __tricc_join(__low, __high) >> __n % 32;
}
__TRICC_INLINE unsigned __byte_perm(unsigned __low, unsigned __high, unsigned __choices) {
#ifdef __NVPTX__
  return __nvvm_prmt(__low, __high, __choices & 0x7777);
#else
  unsigned __bytes = 0;
  for (int __i = 0; __i < 4; __i++) __bytes |= (__tricc_join(__low, __high) >> 8 * (__choices >> 4 * __i & 7) & 0xff) << 8 * __i;
  return __bytes;
#endif
}

__TRICC_INLINE double __hiloint2double(int __high, int __low) { return __longlong_as_double(__tricc_join(__low, __high)); }
__TRICC_INLINE int __double2hiint(double __x) { return __double_as_longlong(__x) >> 32; }
__TRICC_INLINE int __double2loint(double __x) { return __double_as_longlong(__x); }
