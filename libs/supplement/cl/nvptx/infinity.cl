// libclc 22's isinf gives 1 in a vector, where true is -1. These are the functions that it misleads.

#ifdef ERRATUM_LIBCLC_VECTOR_ISINF
LANE_BY_LANE1(double, sinh) LANE_BY_LANE1(double, cosh) LANE_BY_LANE1(double, atanh)
LANE_BY_LANE1(double, cbrt) LANE_BY_LANE1(double, log1p)
LANE_BY_LANE1(double, acosh) LANE_BY_LANE1(double, asinh) LANE_BY_LANE2(double, atan2)

#define IS_INFINITE(N, T, R) BUILTIN R##N isinf(T##N x) { return fabs(x) == (T)INFINITY; }

// SCALE brings the square of any length that is out of range into it.
#define NORMALIZE(N, T, LIMITS, SCALE)                                        \
  IMPORT T dot(T##N, T##N), rsqrt(T);                                         \
  BUILTIN T##N normalize(T##N x) {                                            \
    T square = dot(x, x);                                                     \
    if (square < LIMITS##_MIN / LIMITS##_EPSILON || square == INFINITY) {     \
      x *= square < 1 ? SCALE : 1 / SCALE;                                    \
      if (dot(x, x) == INFINITY)                                              \
        x = copysign(isinf(x) ? (T##N)1 : (T##N)0, x);                        \
      square = dot(x, x);                                                     \
    }                                                                         \
    return square == 0 ? x : x * rsqrt(square);                               \
  }

#define MISLED(T, R, ...)                                                          \
  LANE_BY_LANE2(T, atan2pi)                                                        \
  LANE_BY_LANE_SECOND(T, frexp, int) LANE_BY_LANE_SECOND(T, modf, T)               \
  EACH_VECTOR(IS_INFINITE, T, R)                                                   \
  NORMALIZE(2, T, __VA_ARGS__) NORMALIZE(3, T, __VA_ARGS__) NORMALIZE(4, T, __VA_ARGS__)
MISLED(float, int, FLT, 0x1p100f)
MISLED(double, long, DBL, 0x1p600)
#endif
