// <utility>, <tuple>, and the function objects of <functional>.

template <class __T> constexpr remove_reference_t<__T> &&move(__T &&__x) noexcept { return static_cast<remove_reference_t<__T> &&>(__x); }
template <class __T> constexpr __T &&forward(remove_reference_t<__T> &__x) noexcept { return static_cast<__T &&>(__x); }
template <class __T> constexpr __T &&forward(remove_reference_t<__T> &&__x) noexcept { return static_cast<__T &&>(__x); }
#define __TRICC_MOVE(x) static_cast<remove_reference_t<decltype(x)> &&>(x)
#define __TRICC_FORWARD(x) static_cast<decltype(x) &&>(x)
template <class __T> constexpr const __T &as_const(__T &__x) noexcept { return __x; }
template <class __T> constexpr __T *addressof(__T &__x) noexcept { return __builtin_addressof(__x); }
template <class __T> constexpr underlying_type_t<__T> to_underlying(__T __x) noexcept { return static_cast<underlying_type_t<__T>>(__x); }
template <class __T, class __U = __T> constexpr __T exchange(__T &__x, __U &&__next) {
  __T __old = __TRICC_MOVE(__x);
  __x = __TRICC_FORWARD(__next);
  return __old;
}
template <class __T> constexpr void swap(__T &__a, __T &__b) { __b = __TRICC_STD::exchange(__a, __TRICC_MOVE(__b)); }
template <class __T, size_t __n> constexpr void swap(__T (&__a)[__n], __T (&__b)[__n]) {
  for (size_t __i = 0; __i < __n; __i++) swap(__a[__i], __b[__i]);
}

template <class __T, __T... __i> struct integer_sequence {
  typedef __T value_type;
  static constexpr size_t size() noexcept { return sizeof...(__i); }
};
template <size_t... __i> using index_sequence = integer_sequence<size_t, __i...>;
template <class __T, __T __n> using make_integer_sequence = __make_integer_seq<integer_sequence, __T, __n>;
template <size_t __n> using make_index_sequence = make_integer_sequence<size_t, __n>;
template <class... __T> using index_sequence_for = make_index_sequence<sizeof...(__T)>;

template <class __T> constexpr size_t tuple_size_v = tuple_size<__T>::value;
template <size_t __i, class __T> using tuple_element_t = typename tuple_element<__i, __T>::type;

// The relations that follow from == and <, as members of a class.
#define __TRICC_OTHER_RELATIONS(T)                                                          \
  friend constexpr bool operator!=(const T &__a, const T &__b) { return !(__a == __b); }    \
  friend constexpr bool operator>(const T &__a, const T &__b) { return __b < __a; }         \
  friend constexpr bool operator<=(const T &__a, const T &__b) { return !(__b < __a); }     \
  friend constexpr bool operator>=(const T &__a, const T &__b) { return !(__a < __b); }

template <class __T, class __U> struct pair {
  typedef __T first_type;
  typedef __U second_type;
  __T first;
  __U second;
  constexpr pair() : first(), second() {}
  constexpr pair(const __T &__a, const __U &__b) : first(__a), second(__b) {}
  template <class __A, class __B, class = enable_if_t<__is_constructible(__T, __A) && __is_constructible(__U, __B)>>
  constexpr pair(__A &&__a, __B &&__b) : first(__TRICC_FORWARD(__a)), second(__TRICC_FORWARD(__b)) {}
  template <class __A, class __B> constexpr pair(const pair<__A, __B> &__p) : first(__p.first), second(__p.second) {}
  friend constexpr bool operator==(const pair &__a, const pair &__b) { return __a.first == __b.first && __a.second == __b.second; }
  friend constexpr bool operator<(const pair &__a, const pair &__b) { return __a.first < __b.first || !(__b.first < __a.first) && __a.second < __b.second; }
  __TRICC_OTHER_RELATIONS(pair)
  template <size_t __i, class __P> static constexpr auto &__at(__P &__p) { if constexpr (__i == 0) return __p.first; else return __p.second; }
};
template <class __T, class __U> constexpr pair<decay_t<__T>, decay_t<__U>> make_pair(__T &&__a, __U &&__b) { return {__TRICC_FORWARD(__a), __TRICC_FORWARD(__b)}; }

// An element of a pair, a tuple or an array.
template <size_t __i, class __P, class __C = remove_cvref_t<__P>, class = decltype(__C::template __at<__i>(declval<__P &>()))>
constexpr decltype(auto) get(__P &&__p) {
  typedef tuple_element_t<__i, remove_reference_t<__P>> __E;
  return static_cast<conditional_t<__is_lvalue_reference(__P), __E &, __E &&>>(__C::template __at<__i>(__p));
}

template <size_t, class __T> struct __element { __T __value; };
template <class, class...> struct __elements;
template <size_t... __i, class... __T> struct __elements<index_sequence<__i...>, __T...> : __element<__i, __T>... {
  constexpr __elements() : __element<__i, __T>()... {}
  template <class... __A> constexpr __elements(true_type, __A &&...__a) : __element<__i, __T>{static_cast<__T>(__TRICC_FORWARD(__a))}... {}
  template <class __P> constexpr __elements(false_type, __P &&__p) : __elements(true_type(), get<__i>(__TRICC_FORWARD(__p))...) {}
  template <class __P> constexpr void __assign(__P &&__p) { ((void)(__element<__i, __T>::__value = get<__i>(__TRICC_FORWARD(__p))), ...); }
  template <class __P> static constexpr bool __equal(const __P &__a, const __P &__b) { return ((get<__i>(__a) == get<__i>(__b)) && ...); }
  template <class __P> static constexpr bool __less(const __P &__a, const __P &__b) {
    bool __is_less = false;
    return (void)(((__is_less = get<__i>(__a) < get<__i>(__b)) || get<__i>(__b) < get<__i>(__a)) || ...), __is_less;
  }
};
template <class... __T> class tuple : __elements<index_sequence_for<__T...>, __T...> {
  typedef __elements<index_sequence_for<__T...>, __T...> __base;
  // The language's own assignment would not go through references.
  struct __never;
  typedef conditional_t<(__is_reference(__T) || ...), tuple, __never> __if_references;

public:
  constexpr tuple() {}
  template <class... __A, enable_if_t<sizeof...(__A) == sizeof...(__T) && sizeof...(__T) != 0, int> = 0, class = enable_if_t<(__is_constructible(__T, __A) && ...)>>
  constexpr tuple(__A &&...__a) : __base(true_type(), __TRICC_FORWARD(__a)...) {}
  template <class... __A, class = enable_if_t<sizeof...(__A) == sizeof...(__T)>> constexpr tuple(const tuple<__A...> &__p) : __base(false_type(), __p) {}
  template <class __A, class __B> constexpr tuple(const pair<__A, __B> &__p) : __base(false_type(), __p) {}
  template <class __P, class = enable_if_t<tuple_size<remove_reference_t<__P>>::value == sizeof...(__T)>>
  constexpr tuple &operator=(__P &&__p) { return this->__assign(__TRICC_FORWARD(__p)), *this; }
  constexpr tuple &operator=(const __if_references &__p) { return this->__assign(__p), *this; }
  friend constexpr bool operator==(const tuple &__a, const tuple &__b) { return __base::__equal(__a, __b); }
  friend constexpr bool operator<(const tuple &__a, const tuple &__b) { return __base::__less(__a, __b); }
  __TRICC_OTHER_RELATIONS(tuple)
  template <size_t __i, class __P> static constexpr auto &__at(__P &__p) { return __p.__element<__i, __type_pack_element<__i, __T...>>::__value; }
};
template <class... __T> constexpr tuple<decay_t<__T>...> make_tuple(__T &&...__x) { return {__TRICC_FORWARD(__x)...}; }
template <class... __T> constexpr tuple<__T &...> tie(__T &...__x) noexcept { return {__x...}; }
template <class... __T> constexpr tuple<__T &&...> forward_as_tuple(__T &&...__x) noexcept { return {__TRICC_FORWARD(__x)...}; }
constexpr struct __ignored { template <class __T> constexpr const __ignored &operator=(__T &&) const { return *this; } } ignore{};

template <class __F, class... __A> constexpr invoke_result_t<__F, __A...> invoke(__F &&__f, __A &&...__a) { return __TRICC_FORWARD(__f)(__TRICC_FORWARD(__a)...); }
template <class __F, class __P, size_t... __i> constexpr decltype(auto) __apply(__F &&__f, __P &&__p, index_sequence<__i...>) {
  return __TRICC_FORWARD(__f)(get<__i>(__TRICC_FORWARD(__p))...);
}
template <class __F, class __P> constexpr decltype(auto) apply(__F &&__f, __P &&__p) {
  return __TRICC_STD::__apply(__TRICC_FORWARD(__f), __TRICC_FORWARD(__p), make_index_sequence<tuple_size_v<remove_reference_t<__P>>>());
}

#ifdef __cpp_deduction_guides
template <class __T, class __U> pair(__T, __U) -> pair<__T, __U>;
template <class... __T> tuple(__T...) -> tuple<__T...>;
#endif

#define __TRICC_BINARY_OBJECT(R, name, op)                                                                                   \
  template <class __T = void> struct name { constexpr R operator()(const __T &__a, const __T &__b) const { return __a op __b; } }; \
  template <> struct name<void> {                                                                                            \
    template <class __T, class __U> constexpr auto operator()(__T &&__a, __U &&__b) const -> decltype(__a op __b) { return __a op __b; } \
  };
#define __TRICC_UNARY_OBJECT(R, name, op)                                                                   \
  template <class __T = void> struct name { constexpr R operator()(const __T &__a) const { return op __a; } }; \
  template <> struct name<void> { template <class __T> constexpr auto operator()(__T &&__a) const -> decltype(op __a) { return op __a; } };
__TRICC_BINARY_OBJECT(__T, plus, +) __TRICC_BINARY_OBJECT(__T, minus, -) __TRICC_BINARY_OBJECT(__T, multiplies, *)
__TRICC_BINARY_OBJECT(__T, divides, /) __TRICC_BINARY_OBJECT(__T, modulus, %)
__TRICC_BINARY_OBJECT(__T, bit_and, &) __TRICC_BINARY_OBJECT(__T, bit_or, |) __TRICC_BINARY_OBJECT(__T, bit_xor, ^)
__TRICC_BINARY_OBJECT(bool, equal_to, ==) __TRICC_BINARY_OBJECT(bool, not_equal_to, !=)
__TRICC_BINARY_OBJECT(bool, less, <) __TRICC_BINARY_OBJECT(bool, less_equal, <=)
__TRICC_BINARY_OBJECT(bool, greater, >) __TRICC_BINARY_OBJECT(bool, greater_equal, >=)
__TRICC_BINARY_OBJECT(bool, logical_and, &&) __TRICC_BINARY_OBJECT(bool, logical_or, ||)
__TRICC_UNARY_OBJECT(__T, negate, -) __TRICC_UNARY_OBJECT(__T, bit_not, ~) __TRICC_UNARY_OBJECT(bool, logical_not, !)
struct identity { template <class __T> constexpr __T &&operator()(__T &&__x) const noexcept { return __TRICC_FORWARD(__x); } };
