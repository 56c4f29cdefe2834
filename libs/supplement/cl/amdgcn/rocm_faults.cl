// Replacements for functions that ROCm's libraries get wrong.

#ifdef ERRATUM_ROCM_NATIVE_TAN
BUILTIN float native_tan(float x) { return native_divide(native_sin(x), native_cos(x)); }
VECTORIZE1(float, native_tan, float)
#endif

// Theirs is beyond its bound for some negative arguments.
IMPORT double tgamma(double);
BUILTIN float tgamma(float x) { return tgamma((double)x); }
VECTORIZE1(float, tgamma, float)
