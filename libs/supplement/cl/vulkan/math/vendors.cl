// The files of the folder special count on OpenCL's division, and on a product that is fused.

#define QUOTIENT(x, y) __tricc_divide((__typeof__((x) / (y)))(x), (__typeof__((x) / (y)))(y))
#define fused fma
