// Conversions to floating point in the directed rounding modes. Up to release 19, libclc's go
// the wrong way near the top of an integer's range, and just below 0 from double.

#ifdef ERRATUM_LIBCLC_DIRECTED_CONVERSION
#define DIRECTED_VECTOR(N, TO, FROM, mode)         \
  BUILTIN TO##N convert_##TO##N##mode(FROM##N x) { \
    TO##N result;                                  \
    for (int i = 0; i < N; i++)                    \
      result[i] = convert_##TO##mode(x[i]);        \
    return result;                                 \
  }

// Rounds to nearest, and then changes the magnitude by `step`, which depends on the sign of the error.
// `beyond` is the power of two that the largest integers round up to, and NaN for double.
#define DIRECTED_MODE(TO, BITS, FROM, beyond, mode, step)                            \
  BUILTIN TO convert_##TO##mode(FROM x) {                                            \
    TO nearest = x;                                                                  \
    int error = nearest == beyond ? 1 : ((FROM)nearest > x) - ((FROM)nearest < x);   \
    int upwards = x < 0 ? -1 : 1;                                                    \
    return as_##TO(as_##BITS(nearest) + (step));                                     \
  }                                                                                  \
  EACH_VECTOR(DIRECTED_VECTOR, TO, FROM, mode)

#define DIRECTED_MODES(TO, BITS, FROM, beyond)                           \
  DIRECTED_MODE(TO, BITS, FROM, beyond, _rtz, error == upwards ? -1 : 0) \
  DIRECTED_MODE(TO, BITS, FROM, beyond, _rtp, error < 0 ? upwards : 0)   \
  DIRECTED_MODE(TO, BITS, FROM, beyond, _rtn, error > 0 ? -upwards : 0)

DIRECTED_MODES(float, int, int, 0x1p31f)
DIRECTED_MODES(float, int, uint, 0x1p32f)
DIRECTED_MODES(float, int, long, 0x1p63f)
DIRECTED_MODES(float, int, ulong, 0x1p64f)
DIRECTED_MODES(float, int, double, NAN)
DIRECTED_MODES(double, long, long, 0x1p63)
DIRECTED_MODES(double, long, ulong, 0x1p64)
#endif
