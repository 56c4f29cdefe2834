// sinpi, cospi and tanpi. libclc's have the wrong sign at some zeros and poles.

#ifdef ERRATUM_LIBCLC_HALF_TURNS
#define PI_FUNCTIONS(T)                                          \
  BUILTIN T sinpi(T x) { return sine_of_half_turns(x); }         \
  BUILTIN T cospi(T x) { return cosine_of_half_turns(x); }       \
  BUILTIN T tanpi(T x) { return sinpi(x) / cospi(x); }           \
  VECTORIZE1(T, sinpi, T) VECTORIZE1(T, cospi, T) VECTORIZE1(T, tanpi, T)
PI_FUNCTIONS(float)
PI_FUNCTIONS(double)
#endif
