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

// Theirs is beyond its bound for some negative arguments.
IMPORT double tgamma(double);
BUILTIN float tgamma(float x) { return tgamma((double)x); }
VECTORIZE1(float, tgamma, float)
