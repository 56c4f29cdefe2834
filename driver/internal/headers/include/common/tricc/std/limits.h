// <limits>, <bit> and <numbers>.

enum float_round_style { round_indeterminate = -1, round_toward_zero, round_to_nearest, round_toward_infinity, round_toward_neg_infinity };

// The limits of an integer, and the zeros of any other type.
template <class __T, bool __integer = __is_integral(__T)> struct __limits {
  static constexpr bool is_specialized = __integer, is_integer = __integer, is_exact = __integer, is_bounded = __integer;
  static constexpr bool is_signed = __integer && __is_signed(__T), is_modulo = __integer && !is_signed && !__is_same(__T, bool);
  static constexpr bool has_infinity = false, has_quiet_NaN = false, has_signaling_NaN = false, is_iec559 = false, traps = false, tinyness_before = false;
  static constexpr int radix = 2 * __integer, digits = __is_same(__T, bool) ? 1 : __integer * (8 * sizeof(__T) - is_signed), digits10 = digits * 301 / 1000;
  static constexpr int max_digits10 = 0, min_exponent = 0, min_exponent10 = 0, max_exponent = 0, max_exponent10 = 0;
  static constexpr float_round_style round_style = round_toward_zero;
  static constexpr __T max() noexcept { if constexpr (__integer) return (((__T)1 << digits - 1) - 1) * 2 + 1; else return __T(); }
  static constexpr __T min() noexcept { if constexpr (is_signed) return -max() - 1; else return __T(); }
  static constexpr __T lowest() noexcept { return min(); }
#define __TRICC_LIMIT(name, value) static constexpr __T name() noexcept { return value; }
  __TRICC_LIMIT(epsilon, __T()) __TRICC_LIMIT(round_error, __T()) __TRICC_LIMIT(denorm_min, __T())
  __TRICC_LIMIT(infinity, __T()) __TRICC_LIMIT(quiet_NaN, __T()) __TRICC_LIMIT(signaling_NaN, __T())
};

#ifdef __device__
// CUDA's narrow floats, by their bits. Without infinities, the last exponent has numbers too.
template <class __T, class __Bits, int __digits, bool __infinite = true> struct __narrow_limits {
  static constexpr int radix = 2, digits = __digits, digits10 = (digits - 1) * 301 / 1000, max_digits10 = 2 + digits * 301 / 1000;
  static constexpr int __bias = (1 << 8 * sizeof(__Bits) - digits - 1) - 1, min_exponent = 2 - __bias, max_exponent = __bias + 2 - __infinite;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000, max_exponent10 = max_exponent * 301 / 1000;
  static constexpr bool is_specialized = true, is_signed = true, is_bounded = true, is_integer = false, is_exact = false, is_modulo = false;
  static constexpr bool has_infinity = __infinite, has_quiet_NaN = true, has_signaling_NaN = __infinite, is_iec559 = sizeof(__Bits) == 2;
  static constexpr bool traps = false, tinyness_before = false;
  static constexpr float_round_style round_style = round_to_nearest;
  static constexpr unsigned __step = 1 << digits - 1, __sign = 1 << 8 * sizeof(__Bits) - 1, __beyond = __sign - (__infinite ? __step : 1);
#define __TRICC_LIMIT_BITS(name, bits) __TRICC_LIMIT(name, __builtin_bit_cast(__T, __Bits(bits)))
  __TRICC_LIMIT_BITS(min, __step) __TRICC_LIMIT_BITS(max, __beyond - 1) __TRICC_LIMIT_BITS(lowest, __sign + __beyond - 1) __TRICC_LIMIT_BITS(denorm_min, 1)
  __TRICC_LIMIT_BITS(epsilon, (__bias + 1 - digits) * __step) __TRICC_LIMIT_BITS(round_error, (__bias - 1) * __step)
  __TRICC_LIMIT_BITS(infinity, __infinite * __beyond) __TRICC_LIMIT_BITS(quiet_NaN, __beyond | __step / 2) __TRICC_LIMIT_BITS(signaling_NaN, __infinite * (__beyond | __step / 4))
};
template <> struct __limits<::__half, false> : __narrow_limits<::__half, unsigned short, 11> {};
template <> struct __limits<::__nv_bfloat16, false> : __narrow_limits<::__nv_bfloat16, unsigned short, 8> {};
template <> struct __limits<::__nv_fp8_e4m3, false> : __narrow_limits<::__nv_fp8_e4m3, unsigned char, 4, false> {};
template <> struct __limits<::__nv_fp8_e5m2, false> : __narrow_limits<::__nv_fp8_e5m2, unsigned char, 3> {};
#endif

template <class __T> class numeric_limits : public __limits<__T> {};
template <class __T> class numeric_limits<const __T> : public numeric_limits<__T> {};
template <class __T> class numeric_limits<volatile __T> : public numeric_limits<__T> {};
template <class __T> class numeric_limits<const volatile __T> : public numeric_limits<__T> {};

#define __TRICC_FLOAT_LIMITS(T, P, f)                                                                                           \
  template <> class numeric_limits<T> : public __limits<T> {                                                                    \
    typedef T __T;                                                                                                              \
                                                                                                                                \
  public:                                                                                                                       \
    static constexpr bool is_specialized = true, is_signed = true, is_bounded = true, is_iec559 = true;                         \
    static constexpr bool has_infinity = true, has_quiet_NaN = true, has_signaling_NaN = true;                                  \
    static constexpr int radix = 2, digits = P##_MANT_DIG__, digits10 = P##_DIG__, max_digits10 = 2 + digits * 301 / 1000;      \
    static constexpr int min_exponent = P##_MIN_EXP__, min_exponent10 = P##_MIN_10_EXP__;                                       \
    static constexpr int max_exponent = P##_MAX_EXP__, max_exponent10 = P##_MAX_10_EXP__;                                       \
    static constexpr float_round_style round_style = round_to_nearest;                                                          \
    __TRICC_LIMIT(min, P##_MIN__) __TRICC_LIMIT(max, P##_MAX__) __TRICC_LIMIT(lowest, -P##_MAX__)                               \
    __TRICC_LIMIT(epsilon, P##_EPSILON__) __TRICC_LIMIT(round_error, 0.5) __TRICC_LIMIT(denorm_min, P##_DENORM_MIN__)           \
    __TRICC_LIMIT(infinity, __builtin_inf##f()) __TRICC_LIMIT(quiet_NaN, __builtin_nan##f("")) __TRICC_LIMIT(signaling_NaN, __builtin_nans##f("")) \
  };
__TRICC_FLOAT_LIMITS(float, __FLT, f)
__TRICC_FLOAT_LIMITS(double, __DBL, )

enum class endian { little, big, native = little };
template <class __To, class __From> constexpr __To bit_cast(const __From &__x) noexcept { return __builtin_bit_cast(__To, __x); }

#define __TRICC_ON_BITS(R) template <class __T, int __n = 8 * sizeof(__T)> constexpr enable_if_t<__is_unsigned(__T) && __n <= 64, R>
__TRICC_ON_BITS(int) popcount(__T __x) noexcept { return __n == 64 ? __builtin_popcountll(__x) : __builtin_popcount(__x); }
__TRICC_ON_BITS(int) bit_width(__T __x) noexcept { return !__x ? 0 : __n == 64 ? 64 - __builtin_clzll(__x) : 32 - __builtin_clz(__x); }
__TRICC_ON_BITS(int) countl_zero(__T __x) noexcept { return __n - bit_width(__x); }
__TRICC_ON_BITS(int) countr_zero(__T __x) noexcept { return !__x ? __n : __n == 64 ? __builtin_ctzll(__x) : __builtin_ctz(__x); }
__TRICC_ON_BITS(int) countl_one(__T __x) noexcept { return countl_zero(__T(~__x)); }
__TRICC_ON_BITS(int) countr_one(__T __x) noexcept { return countr_zero(__T(~__x)); }
__TRICC_ON_BITS(bool) has_single_bit(__T __x) noexcept { return popcount(__x) == 1; }
__TRICC_ON_BITS(__T) bit_floor(__T __x) noexcept { return __x ? __T(1) << bit_width(__x) - 1 : 0; }
__TRICC_ON_BITS(__T) bit_ceil(__T __x) noexcept { return __x > 1 ? __T(1) << bit_width(__T(__x - 1)) : 1; }
__TRICC_ON_BITS(__T) rotl(__T __x, int __by) noexcept { return __x << (__by & __n - 1) | __x >> (0u - __by & __n - 1); }
__TRICC_ON_BITS(__T) rotr(__T __x, int __by) noexcept { return rotl(__x, 0u - __by); }
template <class __T> constexpr enable_if_t<__is_integral(__T) && sizeof(__T) <= 8, __T> byteswap(__T __x) noexcept {
  return __builtin_bswap64(__x) >> 64 - 8 * sizeof __x;
}

namespace numbers {
#define __TRICC_NUMBER(name, value) template <class __T> constexpr __T name##_v = value; constexpr double name = value;
__TRICC_NUMBER(e, 2.718281828459045) __TRICC_NUMBER(log2e, 1.4426950408889634) __TRICC_NUMBER(log10e, 0.4342944819032518)
__TRICC_NUMBER(pi, 3.141592653589793) __TRICC_NUMBER(inv_pi, 0.3183098861837907) __TRICC_NUMBER(inv_sqrtpi, 0.5641895835477563)
__TRICC_NUMBER(ln2, 0.6931471805599453) __TRICC_NUMBER(ln10, 2.302585092994046) __TRICC_NUMBER(sqrt2, 1.4142135623730951)
__TRICC_NUMBER(sqrt3, 1.7320508075688772) __TRICC_NUMBER(inv_sqrt3, 0.5773502691896257)
__TRICC_NUMBER(egamma, 0.5772156649015329) __TRICC_NUMBER(phi, 1.618033988749895)
} // namespace numbers
