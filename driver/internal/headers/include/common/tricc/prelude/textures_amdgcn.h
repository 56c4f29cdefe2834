// Textures and surfaces as AMD's instructions for images. They need no library.
#pragma once

typedef float __tricc_colour __attribute__((ext_vector_type(4)));
typedef unsigned __tricc_resource __attribute__((ext_vector_type(8), aligned(4)));
typedef unsigned __tricc_sampler __attribute__((ext_vector_type(4), aligned(4)));

// tricc refuses the functions of this namespace for a processor that has no images.
inline namespace __tricc_images {

// What a handle of HIP's runtime points to. That of a surface has no sampler.
struct __tricc_image {
  __tricc_resource __resource;
  unsigned __type, __order, __width, __unused;
  __tricc_sampler __sampler;
};
enum { __hsa_i8 = 8, __hsa_i16, __hsa_u8 = 11, __hsa_u16, __hsa_f16 = 14, __hsa_r = 1, __hsa_rg = 3 };
typedef const __attribute__((address_space(4))) __tricc_image *__tricc_image_handle;
#define __TRICC_IMAGE(object) ((__tricc_image_handle)(size_t)(object))

__TRICC_INLINE int __tricc_side(__tricc_image_handle __i, int __axis) {
  return __axis == 0 ? __i->__width : __axis == 1 ? (__i->__resource[2] >> 14 & 0x3fff) + 1 : (__i->__resource[4] & 0x1fff) + 1;
}
// How many texels a coordinate of 1 stands for.
__TRICC_INLINE float __tricc_unit(__tricc_image_handle __i, int __axis) { return __i->__sampler[0] >> 15 & 1 ? 1 : __tricc_side(__i, __axis); }
__TRICC_INLINE float __tricc_centre(__tricc_image_handle __i, int __axis, float __x, float __shift = 0) {
  float __unit = __tricc_unit(__i, __axis);
  return (__builtin_floorf(__x * __unit + __shift) + 0.5f) * __builtin_amdgcn_rcpf(__unit);
}
// Hardware rounds a coordinate to a 256th of a texel, which might choose the next one.
__TRICC_INLINE float __tricc_aimed(__tricc_image_handle __i, int __axis, float __x) {
  return __i->__sampler[2] >> 20 & 1 ? __x : __tricc_centre(__i, __axis, __x);
}

__device__ __tricc_colour __tricc_load_element(__tricc_sampler, int, int, int, int) __asm__("llvm.amdgcn.struct.buffer.load.format.v4f32");
template <class __T> __TRICC_INLINE __T tex1Dfetch(__tricc_texture __t, int __x) {
  return __tricc_texel<__T>((__tricc_channels)__tricc_load_element(__TRICC_IMAGE(__t)->__resource.lo, __x, 0, 0, 0));
}

// A surface is bytes, and hardware converts channels. So these undo that, by the image's format.
template <class __T> __TRICC_INLINE unsigned __tricc_channel_size(__tricc_image_handle __i) {
  unsigned __type = 1 << __i->__type, __order = __i->__order;
  unsigned __size = 4 >> 2 * !!(__type & (1 << __hsa_i8 | 1 << __hsa_u8)) + !!(__type & (1 << __hsa_i16 | 1 << __hsa_u16 | 1 << __hsa_f16));
  if (__type < 1 << __hsa_i8 | __size << (__order != __hsa_r) + (__order > __hsa_rg) != sizeof(__T)) __builtin_trap();
  return __size;
}
typedef unsigned short __tricc_shorts __attribute__((ext_vector_type(4)));
typedef _Float16 __tricc_half_colour __attribute__((ext_vector_type(4)));
template <class __T> __TRICC_INLINE __T __tricc_pack(__tricc_image_handle __i, __tricc_colour __colour) {
  unsigned __size = __tricc_channel_size<__T>(__i);
  __tricc_channels __c = (__tricc_channels)__colour;
  if (sizeof(__T) < 16 && __i->__type == __hsa_f16)
    __c = __builtin_convertvector((__tricc_shorts)__builtin_convertvector(__colour, __tricc_half_colour), __tricc_channels);
  if (sizeof(__T) < 16 && __size == 2) __c.xy = __c.xz & 0xffff | __c.yw << 16;
  if (sizeof(__T) < 8 && __size == 1) __c.x = __c.x & 0xff | (__c.y & 0xff) << 8 | (__c.z & 0xff) << 16 | __c.w << 24;
  __T __v;
  return __builtin_memcpy(&__v, &__c, sizeof __v), __v;
}
template <class __T> __TRICC_INLINE __tricc_colour __tricc_unpack(__tricc_image_handle __i, __T __v) {
  static_assert(sizeof __v <= 16, "a pixel has 1, 2, 4, 8 or 16 bytes");
  unsigned __bits = 8 * __tricc_channel_size<__T>(__i);
  __tricc_channels __c = 0;
  __builtin_memcpy(&__c, &__v, sizeof __v);
  if (sizeof __v == 16 || __bits == 32) return (__tricc_colour)__c;
  __c = (__bits == 8 ? __c.xxxx : __c.xxyy) >> (__tricc_channels{0, 1, 2, 3} * __bits & 31) & (1u << __bits) - 1;
  if (__i->__type == __hsa_f16) return __builtin_convertvector((__tricc_half_colour)__builtin_convertvector(__c, __tricc_shorts), __tricc_colour);
  unsigned __sign = (__i->__type < __hsa_u8) << __bits - 1;
  return (__tricc_colour)((__c ^ __sign) - __sign);
}
// Outside an image, hardware reads zeros and writes nothing.
__TRICC_INLINE int __tricc_bounded(__tricc_image_handle __i, int __axis, int __x, int __mode) {
  int __inside = __x < 0 ? 0 : __x < __tricc_side(__i, __axis) ? __x : __tricc_side(__i, __axis) - 1;
  if (__mode == __API(BoundaryModeTrap) && __inside != __x) __builtin_trap();
  return __mode == __API(BoundaryModeClamp) ? __inside : __x;
}

// The coordinates of each shape for an intrinsic: f(axis, coordinate), and l(layer).
#define __TRICC_EACH_1D(f, l) f(0, __x)
#define __TRICC_EACH_2D(f, l) f(0, __x), f(1, __y)
#define __TRICC_EACH_3D(f, l) f(0, __x), f(1, __y), f(2, __z)
#define __TRICC_EACH_1DLayered(f, l) f(0, __x), l(__layer)
#define __TRICC_EACH_2DLayered(f, l) f(0, __x), f(1, __y), l(__layer)
#define __TRICC_FLOAT(...) float
#define __TRICC_AS_GIVEN(axis, x) x
#define __TRICC_AIMED(axis, x) __tricc_aimed(__i, axis, x)
#define __TRICC_BOUNDED(axis, x) __tricc_bounded(__i, axis, axis ? x : x >> __builtin_ctz(sizeof(__T)), __mode)
#define __TRICC_GRADIENTS_float(f) f(0, __dx), f(0, __dy)
#define __TRICC_GRADIENTS_float2(f) f(0, __dx.x), f(1, __dx.y), f(0, __dy.x), f(1, __dy.y)
#define __TRICC_GRADIENTS_float4(f) f(0, __dx.x), f(1, __dx.y), f(2, __dx.z), f(0, __dy.x), f(1, __dy.y), f(2, __dy.z)

#ifdef __gfx90a__
#define __TRICC_FIRST_LEVEL ""
#else
#define __TRICC_FIRST_LEVEL "lz."
#endif

// `types` and `arguments` are in parentheses.
#define __TRICC_LIST(...) __VA_ARGS__
#define __TRICC_SAMPLE(name, parameters, intrinsic, types, arguments)                                                     \
  __device__ __tricc_colour __tricc_##name(int, __TRICC_LIST types, __tricc_resource, __tricc_sampler, bool, int, int)    \
      __asm__("llvm.amdgcn.image.sample." intrinsic);                                                                     \
  template <class __T> __TRICC_INLINE __T name(__tricc_texture __t, __TRICC_LIST parameters) {                            \
    __tricc_image_handle __i = __TRICC_IMAGE(__t);                                                                        \
    return __tricc_texel<__T>((__tricc_channels)__tricc_##name(15, __TRICC_LIST arguments, __i->__resource, __i->__sampler, false, 0, 0)); \
  }
#define __TRICC_SHAPE(Shape, dim, Gradient)                                                                                              \
  __TRICC_SAMPLE(tex##Shape, (__TRICC_AT_##Shape(float)), __TRICC_FIRST_LEVEL dim ".v4f32.f32",                                          \
                 (__TRICC_EACH_##Shape(__TRICC_FLOAT, __TRICC_FLOAT)), (__TRICC_EACH_##Shape(__TRICC_AIMED, )))                          \
  __device__ __tricc_colour __tricc_load##Shape(int, __TRICC_AT_##Shape(int), __tricc_resource, int, int)                                \
      __asm__("llvm.amdgcn.image.load." dim ".v4f32.i32");                                                                               \
  __device__ void __tricc_store##Shape(__tricc_colour, int, __TRICC_AT_##Shape(int), __tricc_resource, int, int)                         \
      __asm__("llvm.amdgcn.image.store." dim ".v4f32.i32");                                                                              \
  template <class __T> __TRICC_INLINE __T surf##Shape##read(__tricc_surface __s, __TRICC_AT_##Shape(int), __TRICC_BOUNDARY) {            \
    __tricc_image_handle __i = __TRICC_IMAGE(__s);                                                                                       \
    return __tricc_pack<__T>(__i, __tricc_load##Shape(15, __TRICC_EACH_##Shape(__TRICC_BOUNDED, ), __i->__resource, 0, 0));              \
  }                                                                                                                                      \
  template <class __T> __TRICC_INLINE void surf##Shape##write(__T __v, __tricc_surface __s, __TRICC_AT_##Shape(int), __TRICC_BOUNDARY) { \
    __tricc_image_handle __i = __TRICC_IMAGE(__s);                                                                                       \
    __tricc_store##Shape(__tricc_unpack(__i, __v), 15, __TRICC_EACH_##Shape(__TRICC_BOUNDED, ), __i->__resource, 0, 0);                  \
  }                                                                                                                                      \
  __TRICC_SAMPLE(tex##Shape##Lod, (__TRICC_AT_##Shape(float), float __level), "l." dim ".v4f32.f32",                                     \
                 (__TRICC_EACH_##Shape(__TRICC_FLOAT, __TRICC_FLOAT), float), (__TRICC_EACH_##Shape(__TRICC_AS_GIVEN, ), __level))       \
  __TRICC_SAMPLE(tex##Shape##Grad, (__TRICC_AT_##Shape(float), Gradient __dx, Gradient __dy), "d." dim ".v4f32.f32.f32",                 \
                 (__TRICC_GRADIENTS_##Gradient(__TRICC_FLOAT), __TRICC_EACH_##Shape(__TRICC_FLOAT, __TRICC_FLOAT)),                      \
                 (__TRICC_GRADIENTS_##Gradient(__TRICC_AS_GIVEN), __TRICC_EACH_##Shape(__TRICC_AS_GIVEN, )))
__TRICC_SHAPE(1D, "1d", float)
__TRICC_SHAPE(2D, "2d", float2)
__TRICC_SHAPE(3D, "3d", float4)
__TRICC_SHAPE(1DLayered, "1darray", float)
__TRICC_SHAPE(2DLayered, "2darray", float2)

// gfx90a has no instruction for this.
template <class __T> __TRICC_INLINE __T tex2Dgather(__tricc_texture __t, float __x, float __y, int __channel = 0) {
  __tricc_image_handle __i = __TRICC_IMAGE(__t);
  __tricc_colour __corners;
  _Pragma("unroll") for (int __n = 0; __n < 4; __n++) {
    float __u = __tricc_centre(__i, 0, __x, __n == 1 || __n == 2 ? 0.5f : -0.5f), __v = __tricc_centre(__i, 1, __y, __n < 2 ? 0.5f : -0.5f);
    __corners[__n] = __tricc_tex2D(15, __u, __v, __i->__resource, __i->__sampler, false, 0, 0)[__channel & 3];
  }
  return __tricc_texel<__T>((__tricc_channels)__corners);
}

// HIP's runtime makes no cubemaps, so a cube is six layers: +x, -x, +y, -y, +z and -z.
struct __tricc_face {
  int __number;
  float __s, __t, __depth;
  template <class __V> __device__ __tricc_face(int __face, __V __v) : __number(__face) {
    float __sign = __face & 1 ? -1 : 1;
    __s = __face < 2 ? -__sign * __v.z : __face < 4 ? __v.x : __sign * __v.x;
    __t = __face / 2 == 1 ? __sign * __v.z : -__v.y;
    __depth = __sign * (__face < 2 ? __v.x : __face < 4 ? __v.y : __v.z);
  }
  __device__ float __coordinate(float __x) const { return 0.5f * __x / __depth + 0.5f; }
  __device__ float2 __gradient(float4 __v) const {
    __tricc_face __d(__number, __v);
    return make_float2(0.5f * (__d.__s - __s * __d.__depth / __depth) / __depth, 0.5f * (__d.__t - __t * __d.__depth / __depth) / __depth);
  }
};
#define __TRICC_CUBE(detail, parameters, ...)                                                                                        \
  template <class __T> __TRICC_INLINE __T texCubemapLayered##detail(__tricc_texture __t, __TRICC_AT_CubemapLayered(float) __TRICC_LIST parameters) { \
    float __a = __builtin_fabsf(__x), __b = __builtin_fabsf(__y), __c = __builtin_fabsf(__z);                                        \
    __tricc_face __f(__c >= __a && __c >= __b ? 4 + (__z < 0) : __b >= __a ? 2 + (__y < 0) : __x < 0, make_float3(__x, __y, __z));   \
    return tex2DLayered##detail<__T>(__t, __f.__coordinate(__f.__s), __f.__coordinate(__f.__t), 6 * __layer + __f.__number __VA_ARGS__); \
  }                                                                                                                                  \
  template <class __T, class... __A> __TRICC_INLINE __T texCubemap##detail(__tricc_texture __t, __TRICC_AT_Cubemap(float), __A... __a) { \
    return texCubemapLayered##detail<__T>(__t, __x, __y, __z, 0, __a...);                                                            \
  }
__TRICC_CUBE(, ())
__TRICC_CUBE(Lod, (, float __level), , __level)
__TRICC_CUBE(Grad, (, float4 __dx, float4 __dy), , __f.__gradient(__dx), __f.__gradient(__dy))

} // namespace __tricc_images
