// The error and gamma functions.

// erfc(a) for an a that is not negative. Beyond the bound it vanishes.
HELPER T upper_tail(T a) {
  a = AT_MOST(a, BY_TYPE(10.2f, 27.4f));
  T q = (a - 3) * inverse(a + 3), head = upper_half(a);
  // erfc(a) e^(a^2) (1 + 2a): 2^-23.5 and 2^-52.4.
  T series = BY_TYPE(POLYNOMIAL(q, 1.2530081f, -0.13562112f, -0.047568038f, 0.12964411f, -0.11919549f, 0.06835832f, -0.024108978f,
                                0.0021762785f, 0.0023217918f, -0.00010013088f),
                     POLYNOMIAL(q, 1.2530080582697296, -0.1356211061245812, -0.047562294353438124, 0.12964515870275467,
                                -0.11927366341597079, 0.06830802734408427, -0.023770514905537787, 0.0025293918172444403,
                                POLYNOMIAL(q, 0.0018886902305738878, -0.0007798323064487802, -0.00010515909120231202, 0.0001250996272033095,
                                           4.947170806282358e-06, -2.0101614334964054e-05, -7.270072484983177e-07, 3.474348899479555e-06,
                                           POLYNOMIAL(q, 3.5182596243101426e-07, -6.17627498486585e-07, -1.385998560356654e-07,
                                                      9.960312717380364e-08, 4.035575565814911e-08, -9.514072122709813e-09,
                                                      -6.976464190829253e-09, -7.532676172186017e-10))));
  int n;
  T m = wide_exponential(-head * head, (head - a) * (head + a), &n);
  return times_power_of_two(quotient_of(m * series, 1 + 2 * a), n);
}

LARGE_BUILTIN T erfc(T x) {
  T y = upper_tail(fabs(x));
  return IS_NAN(x) ? x : IS_TINY(x) ? 1 - x : x < 0 ? 2 - y : y;
}

LARGE_BUILTIN T erf(T x) {
  T a = fabs(x), z = x * x;
  // erf(x) / x - 1, up to 1: 2^-24.5 and 2^-56.0.
  T series = BY_TYPE(POLYNOMIAL(z, 0.12837912f, -0.3761232f, 0.112801135f, -0.026709398f, 0.0049153855f, -0.00056229206f),
                     POLYNOMIAL(z, 0.12837916709551256, -0.37612638903183343, 0.11283791670936917, -0.02686617064194717,
                                0.005223977596577679, -0.0008548325474372298,
                                POLYNOMIAL(z, 0.00012055280084548938, -1.4924455879097355e-05, 1.64440072033819e-06,
                                           -1.6182718095621113e-07, 1.361044418737245e-08, -7.594766803689033e-10)));
  return odd(x, a >= 1 ? 1 - upper_tail(a) : a + a * series, (T)M_2_SQRTPI);
}

// The u for which 1 / gamma(1 + t) is 1 + t - t u, for |t| up to 1/2: 2^-25.1 and 2^-54.1.
HELPER T gamma_series(T t) {
  return BY_TYPE(POLYNOMIAL(t, 0.42278433f, 0.65587807f, 0.042003166f, -0.16653812f, 0.0421905f, 0.009621349f, -0.0071890936f,
                            0.0011289774f, 0.00018550694f),
                 POLYNOMIAL(t, 0.42278433509846713, 0.6558780715202539, 0.042002635034097534, -0.166538611382291, 0.04219773455534613,
                            0.0096219715277849, -0.007218943240356411, 0.0011651675945563574,
                            POLYNOMIAL(t, 0.00021524157776862447, -0.0001280503165594195, 2.0135642681382386e-05, 1.250709340297394e-06,
                                       -1.1365618019160253e-06, 2.0497190171184334e-07, 2.079988075754457e-09, -4.244739864077089e-09,
                                       -6.495262561408828e-09)));
}

#define STIRLING_FROM 16

// Below that, gamma(n + t) as a dividend and a divisor: gamma(1 + t) times (t + 1) ... (t + n - 1), or over t (t - 1) ... (t + n). Each factor is exact.
HELPER PAIR gamma_fraction(T n, T t, T u) {
  T reciprocal = 1 + (t - t * u), factors = 1, step = n > 0 ? 1 : -1, factor = t;
#pragma nounroll
  for (int left = n > 0 ? n - 1 : -n; left > 0; left--)
    factor += step, factors *= factor;
  return n > 0 ? (PAIR)(factors, reciprocal) : (PAIR)(1, factors * t * reciprocal);
}

// log(gamma(a)) - (a - 1/2) (log(a) - 1), by Stirling's series.
HELPER T stirling_series(T a) {
  const T constant_term = 0.41893853320467274; // log(2 pi) / 2 - 1/2
  T r = inverse(AT_MOST(a, 0x1p100f)), z = r * r;
  return constant_term + r * BY_TYPE((1.0f / 12 - z * (1.0f / 360)), POLYNOMIAL(z, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188, -691.0 / 360360));
}

// For a negative x, gamma(x) is pi / (|x| sinpi(x) gamma(|x|)).
LARGE_BUILTIN T tgamma(T x) {
  T a = fabs(x), whole = rint(x);
  if (IS_NAN(x) || (whole == x && x <= -1))
    return NAN;
  if (a < STIRLING_FROM) {
    PAIR fraction = gamma_fraction(whole, x - whole, gamma_series(x - whole));
    return __tricc_divide_exactly(fraction.x, IS_TINY(x) ? x : fraction.y);
  }
  // Beyond this, the result overflows or vanishes.
  a = AT_MOST(a, BY_TYPE(50, 200));
  PAIR l = wide_log(a);
  T y = a - 0.5f, head = upper_half(y), sine = sinpi(x);
  int n;
  T m = wide_exponential(head * (l.x - 1), (y - head) * (l.x - 1) + y * l.y + stirling_series(a), &n);
  return x > 0 ? times_power_of_two(m, n) : copysign(times_power_of_two(quotient_of((T)M_PI, a * fabs(sine) * m), -n), sine);
}

LARGE_BUILTIN T lgamma(T x) {
  T a = fabs(x), whole = rint(x);
  if (!IS_ORDINARY(x) || (whole == x && x <= -1))
    return IS_NAN(x) ? x : INFINITY;
  if (a >= STIRLING_FROM) {
    T y = (a - 0.5f) * (log(a) - 1) + stirling_series(a);
    return x > 0 ? y : -log(fabs(x * sinpi(x)) * (T)M_1_PI) - y;
  }
  T t = x - whole, u = gamma_series(t);
  PAIR fraction = gamma_fraction(whole, t, u);
  // Near its zeros, it comes from gamma(x) - 1.
  if (whole == 1 || whole == 2)
    return log1p(quotient_of(t * (u + (whole - 2)), fraction.y) + 0);
  T y = log(fabs(IS_TINY(x) ? x : quotient_of(fraction.x, fraction.y)));
  return IS_TINY(x) ? -y : y;
}

BUILTIN T lgamma_r(T x, generic int *sign) {
  T whole = floor(x);
  *sign = IS_NAN(x) || IS_ZERO(x) ? 0 : !IS_NEGATIVE(x) ? 1 : IS_TINY(x) ? -1 : whole == x ? 0 : is_whole_number(0.5f * whole) ? 1 : -1;
  return lgamma(x);
}
