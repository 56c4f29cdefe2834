// native_*, which are Vulkan's instructions, and half_*.

PRIMITIVE float __spirv_glsl_Exp(float), __spirv_glsl_Exp2(float), __spirv_glsl_Log(float), __spirv_glsl_Log2(float),
    __spirv_glsl_Sin(float), __spirv_glsl_Cos(float), __spirv_glsl_Tan(float), __spirv_glsl_Pow(float, float);

// The instructions do not keep even the 8192 ulp of half_* everywhere, nor the special values.
#define NATIVE(f, value)                                \
  BUILTIN float native_##f(float x) { return value; }   \
  BUILTIN float half_##f(float x) { return f(x); }
NATIVE(exp, __spirv_glsl_Exp(x))
NATIVE(exp2, __spirv_glsl_Exp2(x))
NATIVE(exp10, __spirv_glsl_Exp2(x * (float)(M_LN10 / M_LN2)))
NATIVE(log, __spirv_glsl_Log(x))
NATIVE(log2, __spirv_glsl_Log2(x))
NATIVE(log10, __spirv_glsl_Log2(x) * (float)LOG10_2)
NATIVE(sin, __spirv_glsl_Sin(x))
NATIVE(cos, __spirv_glsl_Cos(x))
NATIVE(tan, __spirv_glsl_Tan(x))
NATIVE(sqrt, __builtin_sqrtf(x))
NATIVE(rsqrt, __spirv_glsl_InverseSqrt(x))

BUILTIN float native_powr(float x, float y) { return __spirv_glsl_Pow(x, y); }
BUILTIN float native_divide(float x, float y) { return x / y; }
BUILTIN float native_recip(float x) { return 1 / x; }

BUILTIN float half_powr(float x, float y) { return powr(x, y); }
BUILTIN float half_divide(float x, float y) { return __tricc_divide(x, y); }
BUILTIN float half_recip(float x) { return __tricc_divide(1.0f, x); }
