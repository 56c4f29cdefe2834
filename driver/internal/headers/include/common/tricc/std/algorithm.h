// The usual of <algorithm>, <numeric> and <iterator>. Nothing recurses or allocates. __I and __J are iterators, and __F a function.

#define __TRICC_ORDERED(...) template <__VA_ARGS__, class __F = less<>> constexpr
__TRICC_ORDERED(class __T) const __T &min(const __T &__a, const __T &__b, __F __before = {}) { return __before(__b, __a) ? __b : __a; }
__TRICC_ORDERED(class __T) const __T &max(const __T &__a, const __T &__b, __F __before = {}) { return __before(__a, __b) ? __b : __a; }
__TRICC_ORDERED(class __T) const __T &clamp(const __T &__x, const __T &__low, const __T &__high, __F __before = {}) {
  return __before(__x, __low) ? __low : __before(__high, __x) ? __high : __x;
}
__TRICC_ORDERED(class __T) pair<const __T &, const __T &> minmax(const __T &__a, const __T &__b, __F __before = {}) {
  if (__before(__b, __a)) return {__b, __a};
  return {__a, __b};
}
__TRICC_ORDERED(class __I) __I min_element(__I __i, __I __end, __F __before = {}) {
  __I __best = __i;
  for (; __i != __end; ++__i) if (__before(*__i, *__best)) __best = __i;
  return __best;
}
__TRICC_ORDERED(class __I) __I max_element(__I __i, __I __end, __F __before = {}) {
  __I __best = __i;
  for (; __i != __end; ++__i) if (__before(*__best, *__i)) __best = __i;
  return __best;
}
__TRICC_ORDERED(class __T) __T min(initializer_list<__T> __all, __F __before = {}) { return *__TRICC_STD::min_element(__all.begin(), __all.end(), __before); }
__TRICC_ORDERED(class __T) __T max(initializer_list<__T> __all, __F __before = {}) { return *__TRICC_STD::max_element(__all.begin(), __all.end(), __before); }

// A loop from __i to __end, which returns `result`.
#define __TRICC_LOOP(body, result) { for (; __i != __end; ++__i) { body; } return result; }
#define __TRICC_OVER(...) template <class __I, __VA_ARGS__> constexpr
__TRICC_OVER(class __F) __F for_each(__I __i, __I __end, __F __f) __TRICC_LOOP(__f(*__i), __f)
__TRICC_OVER(class __T) __I find(__I __i, __I __end, const __T &__x) __TRICC_LOOP(if (*__i == __x) break, __i)
__TRICC_OVER(class __F) __I find_if(__I __i, __I __end, __F __f) __TRICC_LOOP(if (__f(*__i)) break, __i)
__TRICC_OVER(class __F) __I find_if_not(__I __i, __I __end, __F __f) __TRICC_LOOP(if (!__f(*__i)) break, __i)
__TRICC_OVER(class __F) bool all_of(__I __i, __I __end, __F __f) __TRICC_LOOP(if (!__f(*__i)) return false, true)
__TRICC_OVER(class __F) bool any_of(__I __i, __I __end, __F __f) __TRICC_LOOP(if (__f(*__i)) return true, false)
__TRICC_OVER(class __F) bool none_of(__I __i, __I __end, __F __f) __TRICC_LOOP(if (__f(*__i)) return false, true)
__TRICC_OVER(class __T) ptrdiff_t count(__I __i, __I __end, const __T &__x) { ptrdiff_t __n = 0; __TRICC_LOOP(if (*__i == __x) __n++, __n) }
__TRICC_OVER(class __F) ptrdiff_t count_if(__I __i, __I __end, __F __f) { ptrdiff_t __n = 0; __TRICC_LOOP(if (__f(*__i)) __n++, __n) }
__TRICC_OVER(class __J, class __F = equal_to<>) auto equal(__I __i, __I __end, __J __j, __F __same = {}) -> decltype(bool(__same(*__i, *__j)))
  __TRICC_LOOP(if (!__same(*__i, *__j++)) return false, true)
__TRICC_OVER(class __J, class __F = equal_to<>) bool equal(__I __i, __I __end, __J __j, __J __last, __F __same = {})
  __TRICC_LOOP(if (__j == __last || !__same(*__i, *__j++)) return false, __j == __last)
__TRICC_ORDERED(class __I, class __J) bool lexicographical_compare(__I __i, __I __end, __J __j, __J __last, __F __before = {})
  __TRICC_LOOP(if (__j == __last || __before(*__j, *__i)) return false; if (__before(*__i, *__j++)) return true, __j != __last)

__TRICC_OVER(class __J) __J copy(__I __i, __I __end, __J __to) __TRICC_LOOP(*__to++ = *__i, __to)
__TRICC_OVER(class __J) __J move(__I __i, __I __end, __J __to) __TRICC_LOOP(*__to++ = __TRICC_MOVE(*__i), __to)
__TRICC_OVER(class __J, class __F) __J copy_if(__I __i, __I __end, __J __to, __F __f) __TRICC_LOOP(if (__f(*__i)) *__to++ = *__i, __to)
__TRICC_OVER(class __N, class __J) __J copy_n(__I __i, __N __n, __J __to) { for (; __n > 0; __n--) *__to++ = *__i++; return __to; }
__TRICC_OVER(class __J) __J copy_backward(__I __i, __I __end, __J __to) { while (__i != __end) *--__to = *--__end; return __to; }
__TRICC_OVER(class __T) void fill(__I __i, __I __end, const __T &__x) __TRICC_LOOP(*__i = __x, )
__TRICC_OVER(class __N, class __T) __I fill_n(__I __i, __N __n, const __T &__x) { for (; __n > 0; __n--) *__i++ = __x; return __i; }
__TRICC_OVER(class __F) void generate(__I __i, __I __end, __F __f) __TRICC_LOOP(*__i = __f(), )
__TRICC_OVER(class __T) void replace(__I __i, __I __end, const __T &__old, const __T &__x) __TRICC_LOOP(if (*__i == __old) *__i = __x, )
__TRICC_OVER(class __J, class __F) __J transform(__I __i, __I __end, __J __to, __F __f) __TRICC_LOOP(*__to++ = __f(*__i), __to)
__TRICC_OVER(class __J, class __K, class __F) __K transform(__I __i, __I __end, __J __j, __K __to, __F __f) __TRICC_LOOP(*__to++ = __f(*__i, *__j++), __to)
__TRICC_OVER(class __J) void iter_swap(__I __i, __J __j) { swap(*__i, *__j); }
__TRICC_OVER(class __J) __J swap_ranges(__I __i, __I __end, __J __j) __TRICC_LOOP(swap(*__i, *__j++), __j)
template <class __I> constexpr void reverse(__I __i, __I __end) { while (__i != __end && __i != --__end) swap(*__i++, *__end); }
template <class __I> constexpr __I rotate(__I __i, __I __middle, __I __end) {
  __TRICC_STD::reverse(__i, __middle), __TRICC_STD::reverse(__middle, __end), __TRICC_STD::reverse(__i, __end);
  return __i + (__end - __middle);
}

#define __TRICC_BISECT(is_after)                                  \
  {                                                               \
    while (__i != __end) {                                        \
      __I __middle = __i + (__end - __i) / 2;                     \
      if (is_after) __i = __middle + 1; else __end = __middle;    \
    }                                                             \
    return __i;                                                   \
  }
__TRICC_ORDERED(class __I, class __T) __I lower_bound(__I __i, __I __end, const __T &__x, __F __before = {}) __TRICC_BISECT(__before(*__middle, __x))
__TRICC_ORDERED(class __I, class __T) __I upper_bound(__I __i, __I __end, const __T &__x, __F __before = {}) __TRICC_BISECT(!__before(__x, *__middle))
__TRICC_ORDERED(class __I, class __T) bool binary_search(__I __i, __I __end, const __T &__x, __F __before = {}) {
  return __i = __TRICC_STD::lower_bound(__i, __end, __x, __before), __i != __end && !__before(__x, *__i);
}
__TRICC_ORDERED(class __I) bool is_sorted(__I __i, __I __end, __F __before = {}) {
  __I __last = __i;
  __TRICC_LOOP(if (__before(*__i, *__last)) return false; __last = __i, true)
}
// A heap sort, which needs no stack.
__TRICC_ORDERED(class __I) void sort(__I __at, __I __end, __F __before = {}) {
  for (auto __n = __end - __at, __unsifted = __n / 2; __n > 1;) {
    if (__unsifted) __unsifted--; else swap(__at[0], __at[--__n]);
    for (auto __parent = __unsifted, __child = __n; (__child = 2 * __parent + 1) < __n; __parent = __child) {
      __child += __child + 1 < __n && __before(__at[__child], __at[__child + 1]);
      if (!__before(__at[__parent], __at[__child])) break;
      swap(__at[__parent], __at[__child]);
    }
  }
}

__TRICC_OVER(class __T) void iota(__I __i, __I __end, __T __x) __TRICC_LOOP(*__i = __x++, )
__TRICC_OVER(class __T, class __F = plus<>) __T accumulate(__I __i, __I __end, __T __sum, __F __add = {}) __TRICC_LOOP(__sum = __add(__sum, *__i), __sum)
__TRICC_OVER(class __T = decay_t<decltype(*declval<__I>())>, class __F = plus<>) __T reduce(__I __i, __I __end, __T __sum = {}, __F __add = {})
  __TRICC_LOOP(__sum = __add(__sum, *__i), __sum)
__TRICC_OVER(class __J, class __T, class __F = plus<>, class __G = multiplies<>) __T inner_product(__I __i, __I __end, __J __j, __T __sum, __F __add = {}, __G __times = {})
  __TRICC_LOOP(__sum = __add(__sum, __times(*__i, *__j++)), __sum)
__TRICC_OVER(class __J, class __F = plus<>) __J partial_sum(__I __i, __I __end, __J __to, __F __add = {}) {
  if (__i == __end) return __to;
  auto __sum = *__i++;
  *__to++ = __sum;
  __TRICC_LOOP(*__to++ = __sum = __add(__sum, *__i), __to)
}
template <class __T, class __U, class __R = common_type_t<__T, __U>> constexpr __R gcd(__T __x, __U __y) {
  make_unsigned_t<__R> __a = __x, __b = __y;
  if (__x < 0) __a = -__a;
  if (__y < 0) __b = -__b;
  while (__b) __a = __TRICC_STD::exchange(__b, __a % __b);
  return __a;
}
template <class __T, class __U, class __R = common_type_t<__T, __U>> constexpr __R lcm(__T __x, __U __y) {
  return __x && __y ? (__x < 0 ? -(__R)__x : __x) / __TRICC_STD::gcd(__x, __y) * (__y < 0 ? -(__R)__y : __y) : 0;
}

// These three are for iterators with random access.
template <class __I> constexpr ptrdiff_t distance(__I __i, __I __end) { return __end - __i; }
template <class __I> constexpr __I next(__I __i, ptrdiff_t __n = 1) { return __i + __n; }
template <class __I> constexpr __I prev(__I __i, ptrdiff_t __n = 1) { return __i - __n; }
#define __TRICC_ACCESS(name, of_array)                                                                      \
  template <class __C> constexpr auto name(__C &&__c) -> decltype(__c.name()) { return __c.name(); }        \
  template <class __T, size_t __n> constexpr auto name(__T (&__a)[__n]) noexcept { return of_array; }
__TRICC_ACCESS(begin, __a) __TRICC_ACCESS(end, __a + __n) __TRICC_ACCESS(data, __a) __TRICC_ACCESS(size, __n) __TRICC_ACCESS(empty, false)
