// <type_traits>, mostly as clang's built-ins.

template <class __T, __T __v> struct integral_constant {
  static constexpr __T value = __v;
  typedef __T value_type;
  typedef integral_constant type;
  constexpr operator __T() const noexcept { return __v; }
  constexpr __T operator()() const noexcept { return __v; }
};
template <bool __v> using bool_constant = integral_constant<bool, __v>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;
template <class...> using void_t = void;
template <class __T> __T &&__declared(int);
template <class __T> __T __declared(long);
template <class __T> decltype(__declared<__T>(0)) declval() noexcept;

template <bool, class = void> struct enable_if {};
template <class __T> struct enable_if<true, __T> { typedef __T type; };
template <bool __b, class __T = void> using enable_if_t = typename enable_if<__b, __T>::type;
template <bool, class __T, class> struct conditional { typedef __T type; };
template <class __T, class __U> struct conditional<false, __T, __U> { typedef __U type; };
template <bool __b, class __T, class __U> using conditional_t = typename conditional<__b, __T, __U>::type;

// `parameters` are in parentheses.
// After GNU's library has reused a built-in's name, clang 15 knows it only in the middle of an expression.
#define __TRICC_UNWRAP(...) __VA_ARGS__
#define __TRICC_PREDICATE(name, parameters, ...)                                     \
  template <__TRICC_UNWRAP parameters> struct name : bool_constant<(true && __VA_ARGS__)> {}; \
  template <__TRICC_UNWRAP parameters> constexpr bool name##_v = true && __VA_ARGS__;
#define __TRICC_OF_ONE(name) __TRICC_PREDICATE(name, (class __T), __##name(__T))
#define __TRICC_OF_TWO(name) __TRICC_PREDICATE(name, (class __T, class __U), __##name(__T, __U))
__TRICC_OF_ONE(is_void) __TRICC_OF_ONE(is_integral) __TRICC_OF_ONE(is_floating_point) __TRICC_OF_ONE(is_arithmetic)
__TRICC_OF_ONE(is_array) __TRICC_OF_ONE(is_enum) __TRICC_OF_ONE(is_union) __TRICC_OF_ONE(is_class) __TRICC_OF_ONE(is_function)
__TRICC_OF_ONE(is_pointer) __TRICC_OF_ONE(is_reference) __TRICC_OF_ONE(is_lvalue_reference) __TRICC_OF_ONE(is_rvalue_reference)
__TRICC_OF_ONE(is_member_pointer) __TRICC_OF_ONE(is_member_object_pointer) __TRICC_OF_ONE(is_member_function_pointer)
__TRICC_OF_ONE(is_fundamental) __TRICC_OF_ONE(is_scalar) __TRICC_OF_ONE(is_object) __TRICC_OF_ONE(is_compound)
__TRICC_OF_ONE(is_const) __TRICC_OF_ONE(is_volatile) __TRICC_OF_ONE(is_signed) __TRICC_OF_ONE(is_unsigned)
__TRICC_OF_ONE(is_trivial) __TRICC_OF_ONE(is_trivially_copyable) __TRICC_OF_ONE(is_standard_layout) __TRICC_OF_ONE(is_pod)
__TRICC_OF_ONE(is_empty) __TRICC_OF_ONE(is_polymorphic) __TRICC_OF_ONE(is_abstract) __TRICC_OF_ONE(is_final) __TRICC_OF_ONE(is_aggregate)
__TRICC_OF_ONE(is_trivially_destructible) __TRICC_OF_ONE(has_virtual_destructor) __TRICC_OF_ONE(has_unique_object_representations)
__TRICC_OF_TWO(is_same) __TRICC_OF_TWO(is_base_of) __TRICC_OF_TWO(is_convertible)
__TRICC_PREDICATE(is_null_pointer, (class __T), __is_same(const volatile __T, const volatile nullptr_t))
__TRICC_PREDICATE(negation, (class __T), !__T::value)

#define __TRICC_TRANSFORMATION(name, ...)                               \
  template <class __T> struct name { typedef __VA_ARGS__ type; };       \
  template <class __T> using name##_t = typename name<__T>::type;
#define __TRICC_PATTERN(name, pattern) template <class __T> struct name<pattern> { typedef __T type; };
#define __TRICC_REMOVAL(name, pattern) __TRICC_TRANSFORMATION(name, __T) __TRICC_PATTERN(name, pattern)
__TRICC_TRANSFORMATION(type_identity, __T)
__TRICC_REMOVAL(remove_const, const __T)
__TRICC_REMOVAL(remove_volatile, volatile __T)
__TRICC_REMOVAL(remove_reference, __T &) __TRICC_PATTERN(remove_reference, __T &&)
__TRICC_REMOVAL(remove_pointer, __T *) __TRICC_PATTERN(remove_pointer, __T *const)
__TRICC_PATTERN(remove_pointer, __T *volatile) __TRICC_PATTERN(remove_pointer, __T *const volatile)
__TRICC_REMOVAL(remove_extent, __T[])
template <class __T, size_t __n> struct remove_extent<__T[__n]> { typedef __T type; };
template <class __T, bool = __is_array(__T)> struct remove_all_extents { typedef __T type; };
template <class __T> struct remove_all_extents<__T, true> : remove_all_extents<remove_extent_t<__T>> {};
template <class __T> using remove_all_extents_t = typename remove_all_extents<__T>::type;
__TRICC_TRANSFORMATION(remove_cv, remove_const_t<remove_volatile_t<__T>>)
__TRICC_TRANSFORMATION(remove_cvref, remove_cv_t<remove_reference_t<__T>>)
__TRICC_TRANSFORMATION(add_const, const __T)
__TRICC_TRANSFORMATION(add_volatile, volatile __T)
__TRICC_TRANSFORMATION(add_cv, const volatile __T)
__TRICC_TRANSFORMATION(add_pointer, remove_reference_t<__T> *)
__TRICC_TRANSFORMATION(add_rvalue_reference, decltype(__declared<__T>(0)))
__TRICC_TRANSFORMATION(add_lvalue_reference, conditional_t<is_void_v<__T>, __T, conditional_t<is_void_v<__T>, int, __T> &>)
__TRICC_TRANSFORMATION(underlying_type, __underlying_type(__T))
__TRICC_TRANSFORMATION(decay, conditional_t<__is_array(remove_reference_t<__T>) || __is_function(remove_reference_t<__T>),
                                            remove_extent_t<remove_reference_t<__T>> *, remove_cvref_t<__T>>)

template <class __From, class __To, class __C = conditional_t<__is_const(__From), const __To, __To>>
using __qualified_like = conditional_t<__is_volatile(__From), volatile __C, __C>;
template <class __T, class __Char, class __Short, class __Int, class __Long, class __LongLong>
using __of_rank = __qualified_like<__T, conditional_t<__is_same(remove_cv_t<__T>, long long) || __is_same(remove_cv_t<__T>, unsigned long long), __LongLong,
    conditional_t<__is_same(remove_cv_t<__T>, long) || __is_same(remove_cv_t<__T>, unsigned long), __Long,
    __type_pack_element<__builtin_ctz(sizeof(__T)), __Char, __Short, __Int, conditional_t<sizeof(long) == 8, __Long, __LongLong>>>>>;
__TRICC_TRANSFORMATION(make_signed, __of_rank<__T, signed char, short, int, long, long long>)
__TRICC_TRANSFORMATION(make_unsigned, __of_rank<__T, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long>)

#define __TRICC_OPERATIONS(is)                                                                                             \
  __TRICC_PREDICATE(is##constructible, (class __T, class... __A), __##is##constructible(__T, __A...))                      \
  __TRICC_PREDICATE(is##default_constructible, (class __T), __##is##constructible(__T))                                    \
  __TRICC_PREDICATE(is##copy_constructible, (class __T), __##is##constructible(__T, add_lvalue_reference_t<const __T>))    \
  __TRICC_PREDICATE(is##move_constructible, (class __T), __##is##constructible(__T, add_rvalue_reference_t<__T>))          \
  __TRICC_OF_TWO(is##assignable)                                                                                           \
  __TRICC_PREDICATE(is##copy_assignable, (class __T), __##is##assignable(add_lvalue_reference_t<__T>, add_lvalue_reference_t<const __T>)) \
  __TRICC_PREDICATE(is##move_assignable, (class __T), __##is##assignable(add_lvalue_reference_t<__T>, add_rvalue_reference_t<__T>))
__TRICC_OPERATIONS(is_) __TRICC_OPERATIONS(is_trivially_) __TRICC_OPERATIONS(is_nothrow_)

template <class __T> struct alignment_of : integral_constant<size_t, alignof(__T)> {};
template <class __T> constexpr size_t alignment_of_v = alignof(__T);
template <class __T, bool = __is_array(__T)> struct rank : integral_constant<size_t, 0> {};
template <class __T> struct rank<__T, true> : integral_constant<size_t, 1 + rank<remove_extent_t<__T>>::value> {};
template <class __T> constexpr size_t rank_v = rank<__T>::value;
template <class __T, unsigned __d = 0> struct extent : integral_constant<size_t, 0> {};
template <class __T, unsigned __d> struct extent<__T[], __d> : integral_constant<size_t, __d ? extent<__T, __d - 1>::value : 0> {};
template <class __T, size_t __n, unsigned __d> struct extent<__T[__n], __d> : integral_constant<size_t, __d ? extent<__T, __d - 1>::value : __n> {};
template <class __T, unsigned __d = 0> constexpr size_t extent_v = extent<__T, __d>::value;

#define __TRICC_JUNCTION(name, empty)                                                                                          \
  template <class...> struct name : bool_constant<empty> {};                                                                   \
  template <class __T> struct name<__T> : __T {};                                                                              \
  template <class __T, class... __U> struct name<__T, __U...> : conditional_t<bool(__T::value) == empty, name<__U...>, __T> {}; \
  template <class... __T> constexpr bool name##_v = name<__T...>::value;
__TRICC_JUNCTION(conjunction, true) __TRICC_JUNCTION(disjunction, false)

template <class...> struct common_type {};
template <class... __T> using common_type_t = typename common_type<__T...>::type;
template <class, class, class = void> struct __common {};
template <class __T, class __U> struct __common<__T, __U, void_t<decltype(true ? declval<__T>() : declval<__U>())>> : decay<decltype(true ? declval<__T>() : declval<__U>())> {};
template <class __T> struct common_type<__T> : decay<__T> {};
template <class __T, class __U> struct common_type<__T, __U> : __common<decay_t<__T>, decay_t<__U>> {};
template <class __T, class __U, class... __V> struct common_type<__T, __U, __V...> : common_type<common_type_t<__T, __U>, __V...> {};

// Of functions and function objects; not of pointers to members.
template <class, class, class...> struct __call : false_type { struct __result {}; };
template <class __F, class... __A> struct __call<void_t<decltype(declval<__F>()(declval<__A>()...))>, __F, __A...> : true_type {
  typedef type_identity<decltype(declval<__F>()(declval<__A>()...))> __result;
};
template <class __F, class... __A> struct invoke_result : __call<void, __F, __A...>::__result {};
template <class __F, class... __A> using invoke_result_t = typename invoke_result<__F, __A...>::type;
__TRICC_PREDICATE(is_invocable, (class __F, class... __A), __call<void, __F, __A...>::value)

constexpr bool is_constant_evaluated() noexcept { return __builtin_is_constant_evaluated(); }
