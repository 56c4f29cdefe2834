// HORNER(fma, x, c0, c1, ...) is c0 + c1 x + ..., for three to ten coefficients.
//
// Each table is a Remez fit, in 45 digits or more on Chebyshev points, for the least relative error of the
// function that it serves. The coefficients were rounded one by one from the lowest, and the rest fitted
// again. The comment on a table gives what it stands for, its range and that error.
#define HORNER(fma, x, ...) ELEVENTH(__VA_ARGS__, TERMS10, TERMS9, TERMS8, TERMS7, TERMS6, TERMS5, TERMS4, TERMS3, , , )(fma, x, __VA_ARGS__)
#define ELEVENTH(a, b, c, d, e, f, g, h, i, j, k, ...) k
#define TERMS3(fma, x, c0, c1, c2) fma(fma(c2, x, c1), x, c0)
#define TERMS4(fma, x, c, ...) fma(TERMS3(fma, x, __VA_ARGS__), x, c)
#define TERMS5(fma, x, c, ...) fma(TERMS4(fma, x, __VA_ARGS__), x, c)
#define TERMS6(fma, x, c, ...) fma(TERMS5(fma, x, __VA_ARGS__), x, c)
#define TERMS7(fma, x, c, ...) fma(TERMS6(fma, x, __VA_ARGS__), x, c)
#define TERMS8(fma, x, c, ...) fma(TERMS7(fma, x, __VA_ARGS__), x, c)
#define TERMS9(fma, x, c, ...) fma(TERMS8(fma, x, __VA_ARGS__), x, c)
#define TERMS10(fma, x, c, ...) fma(TERMS9(fma, x, __VA_ARGS__), x, c)
