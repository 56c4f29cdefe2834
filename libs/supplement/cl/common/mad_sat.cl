// libclc's saturates when a negative number is multiplied by 0. This one adds in 128 bits.
#ifdef ERRATUM_LIBCLC_MAD_SAT
BUILTIN long mad_sat(long x, long y, long z) {
  ulong product = (ulong)x * (ulong)y, low = product + (ulong)z;
  long high = mul_hi(x, y) + (z >> 63) + (low < product);
  return high == (long)low >> 63 ? (long)low : high < 0 ? LONG_MIN : LONG_MAX;
}
VECTORIZE3(long, mad_sat, long)
#endif
