// The logarithm of |gamma|. libclc's is wrong at minus infinity and just below 0.

#ifdef ERRATUM_LIBCLC_LGAMMA
IMPORT float log(float);

// log(gamma(2 + t)) = (1 - Euler's constant) t + the sum of (zeta(k) - 1) (-t)^k / k from k = 2.
// For |t| up to 1/2, each term gains two bits.
#define ZETA_TERMS                                                                                             \
  0.42278433509846714, 0.3224670334241132, -0.0673523010531981, 0.020580808427784546, -0.007385551028673986,    \
  0.0028905103307415234, -0.001192753911703261, 0.0005096695247430425, -0.00022315475845357939,                 \
  9.945751278180853e-05, -4.492623673813314e-05, 2.050721277567069e-05, -9.439488275268397e-06,                 \
  4.374866789907488e-06, -2.039215753801366e-06, 9.55141213040742e-07, -4.492469198764566e-07,                  \
  2.1207184805554665e-07, -1.0043224823968099e-07, 4.7698101693639804e-08, -2.2711094608943164e-08,             \
  1.0838659214896955e-08, -5.183475041970047e-09, 2.4836745438024785e-09, -1.1921401405860912e-09,              \
  5.731367241678862e-10
#define LOG_SQRT_TWO_PI 0.91893853320467274

#define LGAMMA(T, LIMITS, suffix)                                                                  \
  HELPER T log_gamma_near_two(T t) {                                                               \
    const T terms[] = {ZETA_TERMS};                                                                \
    T sum = 0;                                                                                     \
    _Pragma("unroll") for (int k = LIMITS##_MANT_DIG / 2 - 1; k >= 0; k--)                         \
      sum = (sum + terms[k]) * t;                                                                  \
    return sum;                                                                                    \
  }                                                                                                \
  /* For x above -1/2. */                                                                          \
  HELPER T log_gamma(T x) {                                                                        \
    if (!(x < STIRLING_FROM))                                                                      \
      return (x - (T)0.5) * (log(x) - 1) + ((T)(LOG_SQRT_TWO_PI - 0.5) + stirling_series(x));      \
    T whole = __builtin_rint##suffix(x), t = x - whole;                                            \
    T product = whole == 0 ? __builtin_fabs##suffix(fused(x, x, x)) : whole == 1 ? x : 1;          \
    for (T k = 2; k < whole; k++)                                                                  \
      product *= t + k;                                                                            \
    return log_gamma_near_two(t) + (whole < 2 ? 0 - log(product) : log(product));                  \
  }                                                                                                \
  LARGE_BUILTIN T lgamma_r(T x, private int *sign) {                                               \
    T sine = x < 0 ? sinpi(x) : x;                                                                 \
    *sign = sine > 0 ? 1 : sine < 0 ? -1 : 0;                                                      \
    if (sine == 0 || __builtin_isinf(x))                                                           \
      return INFINITY;                                                                             \
    bool is_reflected = x <= (T)-0.5;                                                              \
    T y = log_gamma(is_reflected ? -x : x);                                                        \
    return is_reflected ? -log(__builtin_fabs##suffix(x * sine) * (T)M_1_PI) - y : y;              \
  }                                                                                                \
  BUILTIN T lgamma(T x) {                                                                          \
    int sign;                                                                                      \
    return lgamma_r(x, &sign);                                                                     \
  }                                                                                                \
  VECTORIZE1(T, lgamma, T)                                                                         \
  VECTORIZE_SECOND(T, lgamma_r, EACH_OF_ONE, int)

LGAMMA(float, FLT, f)
LGAMMA(double, DBL, )
#endif
