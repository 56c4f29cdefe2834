// What the language itself refers to: <initializer_list>, <new> without allocation, and the templates of structured bindings.
#pragma once

#include "../types.h"

inline void *operator new(size_t, void *__place) noexcept { return __place; }
inline void *operator new[](size_t, void *__place) noexcept { return __place; }
inline void operator delete(void *, void *) noexcept {}
inline void operator delete[](void *, void *) noexcept {}

namespace std {
template <class __T> constexpr __T *launder(__T *__p) noexcept { return __builtin_launder(__p); }

template <class __T> class initializer_list {
  const __T *__first = nullptr;
  size_t __count = 0;

public:
  typedef __T value_type;
  typedef const __T &reference, &const_reference, *iterator, *const_iterator;
  typedef size_t size_type;
  constexpr initializer_list() noexcept {}
  constexpr size_t size() const noexcept { return __count; }
  constexpr const __T *begin() const noexcept { return __first; }
  constexpr const __T *end() const noexcept { return __first + __count; }
};

template <class> struct tuple_size;
template <class __T> struct tuple_size<const __T> : tuple_size<__T> {};
template <size_t, class> struct tuple_element;
template <size_t __i, class __T> struct tuple_element<__i, const __T> { typedef const typename tuple_element<__i, __T>::type type; };
} // namespace std
