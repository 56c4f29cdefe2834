// CUDA's functions on the two halves or four bytes of a word. An SDK gets those that it lacks.
#pragma once

#include "../dialect.h"

// Each operation is PTX's video instruction of that name.
enum __tricc_video { __tricc_vadd, __tricc_vsub, __tricc_vabsdiff, __tricc_vavrg, __tricc_vmin, __tricc_vmax, __tricc_veq, __tricc_vne, __tricc_vlt, __tricc_vle };

template <__tricc_video __op, class __T, bool __saturates = false> __TRICC_INLINE unsigned __tricc_simd(unsigned __a, unsigned __b) {
  constexpr int __bits = 8 * sizeof(__T), __least = (__T)-1 < 0 ? -(1 << (__bits - 1)) : 0, __most = __least + (1 << __bits) - 1;
  unsigned __word = 0;
#ifdef __NVPTX__
  // Operand 3, the number of lanes, completes the instruction's name.
#define __TRICC_VIDEO(text) __asm__(text " %0, %1, %2, %0; // tricc" : "+r"(__word) : "r"(__a), "r"(__b), "n"(32 / __bits))
#define __TRICC_VIDEO_OF(op, before, type, after) \
  if (__op == __tricc_v##op) { if ((__T)-1 < 0) __TRICC_VIDEO(before "%3" type(".s32") after); else __TRICC_VIDEO(before "%3" type(".u32") after); }
#define __TRICC_TWICE(type) type type
#define __TRICC_THRICE(type) type type type
#define __TRICC_VIDEO_ARITHMETIC(op, after) __TRICC_VIDEO_OF(op, "v" #op, __TRICC_THRICE, after)
#define __TRICC_VIDEO_TEST(op) __TRICC_VIDEO_OF(op, "vset", __TRICC_TWICE, "." #op)
  if (__saturates) {
    __TRICC_VIDEO_ARITHMETIC(add, ".sat") __TRICC_VIDEO_ARITHMETIC(sub, ".sat") __TRICC_VIDEO_ARITHMETIC(absdiff, ".sat")
  } else {
    __TRICC_VIDEO_ARITHMETIC(add, ) __TRICC_VIDEO_ARITHMETIC(sub, ) __TRICC_VIDEO_ARITHMETIC(absdiff, )
    __TRICC_VIDEO_ARITHMETIC(avrg, ) __TRICC_VIDEO_ARITHMETIC(min, ) __TRICC_VIDEO_ARITHMETIC(max, )
    __TRICC_VIDEO_TEST(eq) __TRICC_VIDEO_TEST(ne) __TRICC_VIDEO_TEST(lt) __TRICC_VIDEO_TEST(le)
  }
#else
#pragma unroll
  for (int __at = 0; __at < 32; __at += __bits) {
    int __x = (__T)(__a >> __at), __y = (__T)(__b >> __at);
    int __results[] = {__x + __y, __x - __y, __x < __y ? __y - __x : __x - __y, (__x + __y + (__x + __y >= 0)) >> 1,
                       __x < __y ? __x : __y, __x < __y ? __y : __x, __x == __y, __x != __y, __x < __y, __x <= __y};
    int __r = __results[__op];
    if (__saturates) __r = __r < __least ? __least : __r > __most ? __most : __r;
    __word |= (unsigned)(__r & (__most - __least)) << __at;
  }
#endif
  return __word;
}

// These make lanes of 0 or 1 into masks, and add up the lanes.
template <class __T> __TRICC_INLINE unsigned __tricc_simd_masks(unsigned __word) { return (__word << 8 * sizeof(__T)) - __word; }
template <class __T> __TRICC_INLINE unsigned __tricc_simd_sum(unsigned __word) {
  if (sizeof(__T) == 1) __word = (__word & 0xff00ff) + (__word >> 8 & 0xff00ff);
  return (__word & 0xffff) + (__word >> 16);
}

// With the lane's type as a parameter, a body is not analysed until it is used.
#define __TRICC_SIMD_OF(name, T, parameters, ...) template <class __T = T> __TRICC_INLINE unsigned name parameters { return __VA_ARGS__; }
#define __TRICC_SIMD_s(name, ...) __TRICC_SIMD_OF(name##2, short, __VA_ARGS__) __TRICC_SIMD_OF(name##4, signed char, __VA_ARGS__)
#define __TRICC_SIMD_u(name, ...) __TRICC_SIMD_OF(name##2, unsigned short, __VA_ARGS__) __TRICC_SIMD_OF(name##4, unsigned char, __VA_ARGS__)
#define __TRICC_SIMD(sign, name, ...) __TRICC_SIMD_##sign(__v##name, (unsigned __a, unsigned __b), __VA_ARGS__)
#define __TRICC_SIMD_UNARY(name, op, saturates) __TRICC_SIMD_s(__v##name, (unsigned __a), __tricc_simd<op, __T, saturates>(0, __a))
#define __TRICC_SIMD_TEST(sign, name, op, ...)                   \
  __TRICC_SIMD(sign, set##name, __tricc_simd<op, __T>(__VA_ARGS__)) \
  __TRICC_SIMD(sign, cmp##name, __tricc_simd_masks<__T>(__tricc_simd<op, __T>(__VA_ARGS__)))
#define __TRICC_SIMD_WITH_SIGN(sign)                                                                           \
  __TRICC_SIMD(sign, add##sign##s, __tricc_simd<__tricc_vadd, __T, true>(__a, __b))                            \
  __TRICC_SIMD(sign, sub##sign##s, __tricc_simd<__tricc_vsub, __T, true>(__a, __b))                            \
  __TRICC_SIMD(sign, absdiff##sign, __tricc_simd<__tricc_vabsdiff, __T>(__a, __b))                             \
  __TRICC_SIMD(sign, sad##sign, __tricc_simd_sum<__T>(__tricc_simd<__tricc_vabsdiff, __T>(__a, __b)))          \
  __TRICC_SIMD(sign, avg##sign, __tricc_simd<__tricc_vavrg, __T>(__a, __b))                                    \
  __TRICC_SIMD(sign, min##sign, __tricc_simd<__tricc_vmin, __T>(__a, __b))                                     \
  __TRICC_SIMD(sign, max##sign, __tricc_simd<__tricc_vmax, __T>(__a, __b))                                     \
  __TRICC_SIMD_TEST(sign, lt##sign, __tricc_vlt, __a, __b) __TRICC_SIMD_TEST(sign, le##sign, __tricc_vle, __a, __b) \
  __TRICC_SIMD_TEST(sign, gt##sign, __tricc_vlt, __b, __a) __TRICC_SIMD_TEST(sign, ge##sign, __tricc_vle, __b, __a)
__TRICC_SIMD_WITH_SIGN(s)
__TRICC_SIMD_WITH_SIGN(u)
__TRICC_SIMD_TEST(u, eq, __tricc_veq, __a, __b)
__TRICC_SIMD_TEST(u, ne, __tricc_vne, __a, __b)
__TRICC_SIMD(u, add, __tricc_simd<__tricc_vadd, __T>(__a, __b))
__TRICC_SIMD(u, sub, __tricc_simd<__tricc_vsub, __T>(__a, __b))
__TRICC_SIMD(u, haddu, (__a & __b) + ((__a ^ __b) >> 1 & (sizeof(__T) == 1 ? 0x7f7f7f7f : 0x7fff7fff)))
__TRICC_SIMD_UNARY(abs, __tricc_vabsdiff, false)
__TRICC_SIMD_UNARY(absss, __tricc_vabsdiff, true)
__TRICC_SIMD_UNARY(neg, __tricc_vsub, false)
__TRICC_SIMD_UNARY(negss, __tricc_vsub, true)
