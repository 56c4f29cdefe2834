// Division and conversion of 128-bit integers, each a ulong2 with the low half first.
// A pass calls these by the names of LLVM's opcodes.

HELPER bool is_negative128(ulong2 x) { return (long)x.hi < 0; }
HELPER bool is_less128(ulong2 x, ulong2 y) { return x.hi < y.hi || (x.hi == y.hi && x.lo < y.lo); }
HELPER ulong2 minus128(ulong2 x, ulong2 y) { return (ulong2)(x.lo - y.lo, x.hi - y.hi - (x.lo < y.lo)); }
HELPER ulong2 negated128(ulong2 x, bool wanted) { return wanted ? minus128((ulong2)0, x) : x; }
HELPER ulong2 magnitude128(ulong2 x) { return negated128(x, is_negative128(x)); }

HELPER int width128(ulong2 x) {
  return x.hi ? 128 - __builtin_clzl(x.hi) : x.lo ? 64 - __builtin_clzl(x.lo) : 0;
}

// n is from 0 to 127.
HELPER ulong2 shifted_left128(ulong2 x, int n) {
  return n >= 64 ? (ulong2)(0, x.lo << (n - 64)) : (ulong2)(x.lo << n, x.hi << n | x.lo >> 1 >> (63 - n));
}

// Gives the quotient in the low half, and the remainder in the high one.
static ulong4 divide128(ulong2 x, ulong2 y) {
  if ((x.hi | y.hi) == 0)
    return (ulong4)(x.lo / y.lo, 0, x.lo % y.lo, 0);
  ulong2 quotient = 0;
  for (int n = width128(x) - width128(y); n >= 0; n--) {
    ulong2 part = shifted_left128(y, n);
    quotient = shifted_left128(quotient, 1);
    if (!is_less128(x, part)) {
      x = minus128(x, part);
      quotient.lo |= 1;
    }
  }
  return (ulong4)(quotient, x);
}

UNMANGLED ulong2 __tricc_udiv(ulong2 x, ulong2 y) { return divide128(x, y).lo; }
UNMANGLED ulong2 __tricc_urem(ulong2 x, ulong2 y) { return divide128(x, y).hi; }
UNMANGLED ulong2 __tricc_sdiv(ulong2 x, ulong2 y) {
  return negated128(__tricc_udiv(magnitude128(x), magnitude128(y)), is_negative128(x ^ y));
}
UNMANGLED ulong2 __tricc_srem(ulong2 x, ulong2 y) {
  return negated128(__tricc_urem(magnitude128(x), magnitude128(y)), is_negative128(x));
}

// Both halves are exact, as each has no more digits than x.
UNMANGLED ulong2 __tricc_fptoui(double x) {
  ulong high = (ulong)(x * 0x1p-64);
  return (ulong2)((ulong)fused((double)high, -0x1p64, x), high);
}
UNMANGLED ulong2 __tricc_fptosi(double x) { return negated128(__tricc_fptoui(__builtin_fabs(x)), x < 0); }

// The top 64 bits round as the whole does, once the last of them shows whether any below are set.
#define TO_FLOAT(T)                                                       \
  UNMANGLED T __tricc_uitofp_##T(ulong2 x) {                              \
    if (x.hi == 0)                                                        \
      return (T)x.lo;                                                     \
    int unused = __builtin_clzl(x.hi);                                    \
    ulong2 top = shifted_left128(x, unused);                              \
    return (T)(top.hi | (top.lo != 0)) * (2 * (T)(1ul << (63 - unused))); \
  }                                                                       \
  UNMANGLED T __tricc_sitofp_##T(ulong2 x) {                              \
    T size = __tricc_uitofp_##T(magnitude128(x));                         \
    return is_negative128(x) ? -size : size;                              \
  }
TO_FLOAT(float)
TO_FLOAT(double)
