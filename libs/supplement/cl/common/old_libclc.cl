// Built-ins that libclc 15 and 19 lack, or get wrong.

#define MAD_HI(N, T)                \
  IMPORT T##N mul_hi(T##N, T##N);   \
  BUILTIN T##N mad_hi(T##N x, T##N y, T##N z) { return mul_hi(x, y) + z; }

#define INTEGER_FUNCTIONS(T, _)                                                        \
  EACH_WIDTH(MAD_HI, T)                                                                \
  BUILTIN T ctz(T x) {                                                                 \
    return x == 0 ? 8 * sizeof(T) : sizeof(T) == 8 ? __builtin_ctzl(x) : __builtin_ctz(x); \
  }                                                                                    \
  VECTORIZE1(T, ctz, T)
EACH_INTEGER(INTEGER_FUNCTIONS, )

#define SMOOTHSTEP(N, _)                                            \
  IMPORT double##N smoothstep(double##N, double##N, double##N);     \
  BUILTIN double##N smoothstep(double low, double high, double##N x) { \
    return smoothstep((double##N)low, (double##N)high, x);          \
  }
EACH_VECTOR(SMOOTHSTEP, )

#ifdef ERRATUM_LIBCLC_SUB_SAT
#define SUB_SAT(N, T) \
  BUILTIN T##N sub_sat(T##N x, T##N y) { return __builtin_elementwise_sub_sat(x, y); }
EACH_WIDTH(SUB_SAT, int)
EACH_WIDTH(SUB_SAT, long)
#endif

#ifdef ERRATUM_LIBCLC_ABS_DIFF
#define ABS_DIFF(N, T) \
  BUILTIN u##T##N abs_diff(T##N x, T##N y) { return x > y ? as_u##T##N(x) - as_u##T##N(y) : as_u##T##N(y) - as_u##T##N(x); }
EACH_WIDTH(ABS_DIFF, int)
EACH_WIDTH(ABS_DIFF, long)
#endif

#ifdef ERRATUM_LIBCLC_NAN
#define QUIET_NAN(N, _) \
  BUILTIN double##N nan(ulong##N code) { return as_double##N(code | as_ulong((double)NAN)); }
EACH_WIDTH(QUIET_NAN, )
#endif
