// Replacements for functions that ROCm's libraries get wrong.

#ifdef ERRATUM_ROCM_NATIVE_TAN
BUILTIN float native_tan(float x) { return native_divide(native_sin(x), native_cos(x)); }
VECTORIZE1(float, native_tan, float)
#endif

#ifdef ERRATUM_ROCM_VSTOREA_HALF3
#define THREE_HALVES(T, SPACE, mode)                          \
  IMPORT void vstore_half3##mode(T##3, size_t, SPACE half *); \
  BUILTIN void vstorea_half3##mode(T##3 x, size_t i, SPACE half *p) { vstore_half3##mode(x, 0, p + 4 * i); }
#define THREE_HALVES_IN(SPACE, mode) THREE_HALVES(float, SPACE, mode) THREE_HALVES(double, SPACE, mode)
#define THREE_HALVES_ROUNDED(mode) THREE_HALVES_IN(global, mode) THREE_HALVES_IN(local, mode) THREE_HALVES_IN(private, mode)
THREE_HALVES_ROUNDED() THREE_HALVES_ROUNDED(_rte) THREE_HALVES_ROUNDED(_rtz) THREE_HALVES_ROUNDED(_rtp) THREE_HALVES_ROUNDED(_rtn)
#endif

#ifdef ERRATUM_ROCM_INTEGER_TO_HALF
// An integer that float cannot hold is far beyond half's range, so it is not rounded twice.
#define INTEGER_TO_HALF(N, mode)                                                                    \
  IMPORT half##N convert_half##N##mode(float##N);                                                   \
  BUILTIN half##N convert_half##N##mode(int##N x) { return convert_half##N##mode(convert_float##N(x)); } \
  BUILTIN half##N convert_half##N##mode(long##N x) { return convert_half##N##mode(convert_float##N(x)); }
EACH_WIDTH(INTEGER_TO_HALF, _rtz) EACH_WIDTH(INTEGER_TO_HALF, _rtp) EACH_WIDTH(INTEGER_TO_HALF, _rtn)
#endif

#ifdef ERRATUM_ROCM_HALF_SIN
float __ocml_sin_f32(float);
BUILTIN half sin(half x) { return __ocml_sin_f32(x); }
VECTORIZE1(half, sin, half)
UNMANGLED half __ocml_sin_f16(half x) { return sin(x); }
UNMANGLED half2 __ocml_sin_2f16(half2 x) { return sin(x); }
#endif

#ifdef ERRATUM_ROCM_ABS
#define ABS(N, T) \
  BUILTIN u##T##N abs(T##N x) { return x < 0 ? -as_u##T##N(x) : as_u##T##N(x); }
EACH_WIDTH(ABS, int) EACH_WIDTH(ABS, long)
#endif

#ifdef ERRATUM_ROCM_ABS_DIFF
#define ABS_DIFF(N, T) \
  BUILTIN u##T##N abs_diff(T##N x, T##N y) { return x > y ? as_u##T##N(x) - as_u##T##N(y) : as_u##T##N(y) - as_u##T##N(x); }
EACH_WIDTH(ABS_DIFF, int) EACH_WIDTH(ABS_DIFF, long)
#endif

#ifdef ERRATUM_ROCM_TGAMMA
IMPORT double tgamma(double);
BUILTIN float tgamma(float x) { return tgamma((double)x); }
VECTORIZE1(float, tgamma, float)
#endif
