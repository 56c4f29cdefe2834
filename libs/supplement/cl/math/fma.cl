// fma. libclc's allows contraction, which spreads to a product in the caller's argument.

#ifdef ERRATUM_LIBCLC_CONTRACTED_ARGUMENT
BUILTIN double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
VECTORIZE3(double, fma, double)

// amdgcn/math.cl has its own for floats.
#ifndef __AMDGPU__
BUILTIN float fma(float x, float y, float z) { return __builtin_fmaf(x, y, z); }
VECTORIZE3(float, fma, float)
#endif
#endif
