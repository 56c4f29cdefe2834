// Textures and surfaces as PTX's instructions.
#pragma once

// `instruction` lacks its types, and `place` follows the result.
#define __TRICC_TEX(type, instruction, coordinate, place, ...)                                                \
  __asm__(instruction ".v4." type "." coordinate " {%0, %1, %2, %3}, " place ";"                              \
          : "=r"(__r), "=r"(__g), "=r"(__b), "=r"(__a) : [t] "l"(__t), __VA_ARGS__);
#define __TRICC_FETCH_BODY(...)                                                                               \
  typedef typename __tricc_lane_of<__T>::type __L;                                                            \
  if constexpr (__is_same(__L, float)) __TRICC_TEX("f32", __VA_ARGS__)                                        \
  else if constexpr (__is_signed(__L)) __TRICC_TEX("s32", __VA_ARGS__)                                        \
  else __TRICC_TEX("u32", __VA_ARGS__)
#define __TRICC_SAMPLE(name, parameters, ...)                              \
  template <class __T> __TRICC_INLINE __T name parameters {                \
    unsigned __r, __g, __b, __a;                                           \
    __TRICC_FETCH_BODY(__VA_ARGS__)                                        \
    return __tricc_texel<__T>(__tricc_channels{__r, __g, __b, __a});                       \
  }

// The operands of a place or a gradient, and their text.
#define __TRICC_OPERANDS_1(c) [x] c(__x)
#define __TRICC_OPERANDS_2(c) [x] c(__x), [y] c(__y)
#define __TRICC_OPERANDS_3(c) [x] c(__x), [y] c(__y), [z] c(__z)
#define __TRICC_OPERANDS_1L(c) [l] "r"(__layer), __TRICC_OPERANDS_1(c)
#define __TRICC_OPERANDS_2L(c) [l] "r"(__layer), __TRICC_OPERANDS_2(c)
#define __TRICC_OPERANDS_3L(c) [l] "r"(__layer), __TRICC_OPERANDS_3(c)
#define __TRICC_PLACE_1 "[%[t], {%[x]}]"
#define __TRICC_PLACE_2 "[%[t], {%[x], %[y]}]"
#define __TRICC_PLACE_3 "[%[t], {%[x], %[y], %[z], %[z]}]"
#define __TRICC_PLACE_1L "[%[t], {%[l], %[x]}]"
#define __TRICC_PLACE_2L "[%[t], {%[l], %[x], %[y], %[y]}]"
#define __TRICC_PLACE_3L "[%[t], {%[l], %[x], %[y], %[z]}]"
#define __TRICC_GRADIENTS_float ", {%[a]}, {%[d]}", [a] "f"(__dx), [d] "f"(__dy)
#define __TRICC_GRADIENTS_float2 ", {%[a], %[b]}, {%[d], %[e]}", [a] "f"(__dx.x), [b] "f"(__dx.y), [d] "f"(__dy.x), [e] "f"(__dy.y)
#define __TRICC_GRADIENTS_float4                            \
  ", {%[a], %[b], %[c], %[c]}, {%[d], %[e], %[f], %[f]}",   \
      [a] "f"(__dx.x), [b] "f"(__dx.y), [c] "f"(__dx.z), [d] "f"(__dy.x), [e] "f"(__dy.y), [f] "f"(__dy.z)

#define __TRICC_TEXTURE(Shape, geometry, n, Gradient)                                                                \
  __TRICC_SAMPLE(tex##Shape, (__tricc_texture __t, __TRICC_AT_##Shape(float)),                                       \
                 "tex." geometry, "f32", __TRICC_PLACE_##n, __TRICC_OPERANDS_##n("f"))                               \
  __TRICC_SAMPLE(tex##Shape##Lod, (__tricc_texture __t, __TRICC_AT_##Shape(float), float __level),                   \
                 "tex.level." geometry, "f32", __TRICC_PLACE_##n ", %[a]", [a] "f"(__level), __TRICC_OPERANDS_##n("f")) \
  __TRICC_SAMPLE(tex##Shape##Grad, (__tricc_texture __t, __TRICC_AT_##Shape(float), Gradient __dx, Gradient __dy),   \
                 "tex.grad." geometry, "f32", __TRICC_PLACE_##n __TRICC_GRADIENTS_##Gradient, __TRICC_OPERANDS_##n("f"))
__TRICC_SAMPLE(tex1Dfetch, (__tricc_texture __t, int __x), "tex.1d", "s32", __TRICC_PLACE_1, __TRICC_OPERANDS_1("r"))
__TRICC_TEXTURE(1D, "1d", 1, float)
__TRICC_TEXTURE(2D, "2d", 2, float2)
__TRICC_TEXTURE(3D, "3d", 3, float4)
__TRICC_TEXTURE(1DLayered, "a1d", 1L, float)
__TRICC_TEXTURE(2DLayered, "a2d", 2L, float2)
__TRICC_TEXTURE(Cubemap, "cube", 3, float4)
__TRICC_TEXTURE(CubemapLayered, "acube", 3L, float4)

template <class __T> __TRICC_INLINE __T tex2Dgather(__tricc_texture __t, float __x, float __y, int __channel = 0) {
  unsigned __r, __g, __b, __a;
#define __TRICC_GATHER(channel) { __TRICC_FETCH_BODY("tld4." channel ".2d", "f32", __TRICC_PLACE_2, __TRICC_OPERANDS_2("f")) }
  if (__channel == 0) __TRICC_GATHER("r") else if (__channel == 1) __TRICC_GATHER("g") else if (__channel == 2) __TRICC_GATHER("b") else __TRICC_GATHER("a")
  return __tricc_texel<__T>(__tricc_channels{__r, __g, __b, __a});
}

// A surface is bytes. Up to eight are the low ones of one register, and sixteen are two.
template <class __T> struct __tricc_pixel {
  static_assert(sizeof(__T) <= 16 && (sizeof(__T) & sizeof(__T) - 1) == 0, "a pixel has 1, 2, 4, 8 or 16 bytes");
  unsigned long long __low, __high;
};
#define __TRICC_SULD(geometry, n, mode, type, values)                                             \
  __asm__ volatile("suld.b." geometry type mode " " values ", " __TRICC_PLACE_##n ";"             \
                   : "=l"(__p.__low), "=l"(__p.__high) : [t] "l"(__s), [bits] "n"(8 * sizeof(__T)), __TRICC_OPERANDS_##n("r") : "memory");
#define __TRICC_SUST(geometry, n, mode, type, values)                                             \
  __asm__ volatile("sust.b." geometry type mode " " __TRICC_PLACE_##n ", " values ";"             \
                   : : "l"(__p.__low), "l"(__p.__high), [t] "l"(__s), [bits] "n"(8 * sizeof(__T)), __TRICC_OPERANDS_##n("r") : "memory");
#define __TRICC_SIZED(access, ...) \
  { if constexpr (sizeof(__T) < 16) access(__VA_ARGS__, ".b%[bits]", "{%0}") else access(__VA_ARGS__, ".v2.b64", "{%0, %1}") }
#define __TRICC_BOUNDED(...)                                                   \
  if (__mode == __API(BoundaryModeZero)) __TRICC_SIZED(__VA_ARGS__, ".zero")     \
  else if (__mode == __API(BoundaryModeClamp)) __TRICC_SIZED(__VA_ARGS__, ".clamp") \
  else __TRICC_SIZED(__VA_ARGS__, ".trap")
#define __TRICC_SURFACE(Shape, geometry, n)                                                                                   \
  template <class __T> __TRICC_INLINE __T surf##Shape##read(__tricc_surface __s, __TRICC_AT_##Shape(int), __TRICC_BOUNDARY) { \
    __tricc_pixel<__T> __p;                                                                                                   \
    __TRICC_BOUNDED(__TRICC_SULD, geometry, n)                                                                                \
    __T __v;                                                                                                                  \
    return __builtin_memcpy(&__v, &__p, sizeof __v), __v;                                                                     \
  }                                                                                                                           \
  template <class __T> __TRICC_INLINE void surf##Shape##write(__T __v, __tricc_surface __s, __TRICC_AT_##Shape(int), __TRICC_BOUNDARY) { \
    __tricc_pixel<__T> __p = {};                                                                                              \
    __builtin_memcpy(&__p, &__v, sizeof __v);                                                                                 \
    __TRICC_BOUNDED(__TRICC_SUST, geometry, n)                                                                                \
  }
__TRICC_SURFACE(1D, "1d", 1)
__TRICC_SURFACE(2D, "2d", 2)
__TRICC_SURFACE(3D, "3d", 3)
__TRICC_SURFACE(1DLayered, "a1d", 1L)
__TRICC_SURFACE(2DLayered, "a2d", 2L)
