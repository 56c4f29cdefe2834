// <array> and <span>. Their iterators are pointers.

// The members for one kind of access, from data() and size().
#define __TRICC_SEQUENCE(T, qualifier)                                                  \
  constexpr T *begin() qualifier noexcept { return data(); }                            \
  constexpr T *end() qualifier noexcept { return data() + size(); }                     \
  constexpr T &operator[](size_t __i) qualifier noexcept { return data()[__i]; }        \
  constexpr T &at(size_t __i) qualifier { return __i < size() ? void() : __builtin_trap(), data()[__i]; } \
  constexpr T &front() qualifier noexcept { return data()[0]; }                         \
  constexpr T &back() qualifier noexcept { return data()[size() - 1]; }
#define __TRICC_SEQUENCE_TYPES                                                          \
  typedef remove_cv_t<__T> value_type;                                                  \
  typedef __T &reference, *pointer, *iterator;                                          \
  typedef const __T &const_reference, *const_pointer, *const_iterator;                  \
  typedef size_t size_type;                                                             \
  typedef ptrdiff_t difference_type;                                                    \
  constexpr bool empty() const noexcept { return size() == 0; }

template <class __T, size_t __n> struct array {
  __T __all[__n ? __n : 1];
  __TRICC_SEQUENCE_TYPES
  constexpr size_t size() const noexcept { return __n; }
  constexpr size_t max_size() const noexcept { return __n; }
  constexpr __T *data() noexcept { return __all; }
  constexpr const __T *data() const noexcept { return __all; }
  __TRICC_SEQUENCE(__T, )
  __TRICC_SEQUENCE(const __T, const)
  constexpr const __T *cbegin() const noexcept { return begin(); }
  constexpr const __T *cend() const noexcept { return end(); }
  constexpr void fill(const __T &__x) { __TRICC_STD::fill(begin(), end(), __x); }
  constexpr void swap(array &__other) { __TRICC_STD::swap_ranges(begin(), end(), __other.begin()); }
  friend constexpr bool operator==(const array &__a, const array &__b) { return __TRICC_STD::equal(__a.begin(), __a.end(), __b.begin()); }
  friend constexpr bool operator<(const array &__a, const array &__b) { return __TRICC_STD::lexicographical_compare(__a.begin(), __a.end(), __b.begin(), __b.end()); }
  __TRICC_OTHER_RELATIONS(array)
  template <size_t __i, class __P> static constexpr auto &__at(__P &__p) { static_assert(__i < __n, "the array has no such element"); return __p.__all[__i]; }
};

constexpr size_t dynamic_extent = -1;
template <class __T, size_t __n> struct __span_members {
  __T *__first;
  static constexpr size_t __count = __n;
  constexpr __span_members(__T *__p, size_t) : __first(__p) {}
};
template <class __T> struct __span_members<__T, dynamic_extent> { __T *__first; size_t __count; };

template <class __T, size_t __n = dynamic_extent> class span {
  __span_members<__T, __n> __m;

public:
  typedef __T element_type;
  static constexpr size_t extent = __n;
  __TRICC_SEQUENCE_TYPES
  constexpr span() noexcept : __m{nullptr, 0} {}
  constexpr span(__T *__p, size_t __count) : __m{__p, __count} {}
  template <class __E, class = enable_if_t<is_pointer_v<__E>>> constexpr span(__T *__p, __E __end) : span(__p, size_t(__end - __p)) {}
  template <class __C, class = enable_if_t<__is_convertible(remove_pointer_t<decltype(__TRICC_STD::data(declval<__C &>()))> (*)[], __T (*)[])>>
  constexpr span(__C &&__c) : span(__TRICC_STD::data(__c), __TRICC_STD::size(__c)) {}
  constexpr __T *data() const noexcept { return __m.__first; }
  constexpr size_t size() const noexcept { return __m.__count; }
  constexpr size_t size_bytes() const noexcept { return size() * sizeof(__T); }
  __TRICC_SEQUENCE(__T, const)
  constexpr span<__T> first(size_t __count) const { return {data(), __count}; }
  constexpr span<__T> last(size_t __count) const { return {end() - __count, __count}; }
  constexpr span<__T> subspan(size_t __from, size_t __count = dynamic_extent) const { return {data() + __from, __count == dynamic_extent ? size() - __from : __count}; }
};

#ifdef __cpp_deduction_guides
template <class __T, class... __U> array(__T, __U...) -> array<__T, 1 + sizeof...(__U)>;
template <class __T, class __E> span(__T *, __E) -> span<__T>;
template <class __C> span(__C &&__c) -> span<remove_pointer_t<decltype(__TRICC_STD::data(__c))>>;
#endif
