// The parts of the C++ library that need no runtime: std in freestanding C++, and cuda::std in CUDA, where std is the host's.
#pragma once
#pragma clang system_header

#if __cplusplus < 201402L
#error "tricc's C++ library needs -std=c++14 or later"
#endif

#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __device__
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <utility>
#define __TRICC_STD cuda::std
struct __half;
struct __nv_bfloat16;
struct __nv_fp8_e4m3;
struct __nv_fp8_e5m2;
#else
#include "std/language.h"
#define __TRICC_STD std
#endif

// In CUDA, a constexpr function is also for the device.
namespace __TRICC_STD {
#ifdef __device__
#define __TRICC_USING_WIDTH(bits) using ::int##bits##_t; using ::uint##bits##_t;
__TRICC_USING_WIDTH(8) __TRICC_USING_WIDTH(16) __TRICC_USING_WIDTH(32) __TRICC_USING_WIDTH(64)
using ::intmax_t; using ::intptr_t; using ::ptrdiff_t; using ::size_t; using ::uintmax_t; using ::uintptr_t;
using ::std::initializer_list; using ::std::nullptr_t; using ::std::tuple_element; using ::std::tuple_size;
__TRICC_USING_MATHEMATICS
using ::memcpy; using ::memmove; using ::memset;
#endif
#include "std/type_traits.h"
#include "std/limits.h"
#include "std/utility.h"
#include "std/algorithm.h"
#include "std/containers.h"
} // namespace __TRICC_STD

// Structured bindings look in std.
namespace std {
#define __Size(n) __TRICC_STD::integral_constant<size_t, n>
template <class __T, size_t __n> struct tuple_size<__TRICC_STD::array<__T, __n>> : __Size(__n) {};
template <class __T, class __U> struct tuple_size<__TRICC_STD::pair<__T, __U>> : __Size(2) {};
template <class... __T> struct tuple_size<__TRICC_STD::tuple<__T...>> : __Size(sizeof...(__T)) {};
#undef __Size
template <size_t __i, class __T, size_t __n> struct tuple_element<__i, __TRICC_STD::array<__T, __n>> { typedef __T type; };
template <size_t __i, class __T, class __U> struct tuple_element<__i, __TRICC_STD::pair<__T, __U>> { typedef __type_pack_element<__i, __T, __U> type; };
template <size_t __i, class... __T> struct tuple_element<__i, __TRICC_STD::tuple<__T...>> { typedef __type_pack_element<__i, __T...> type; };
} // namespace std
