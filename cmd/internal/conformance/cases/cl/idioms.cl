// What LLVM's optimiser turns into intrinsics, or into integers of a width that SPIR-V lacks.

void test_rotations_and_swaps(uint a, uint b, global ulong *R, local uint *own) {
  R[0] = a << (b & 31) | a >> (-b & 31);
  R[1] = a << 7 | b >> 25;
  R[2] = a << 24 | (a & 0xff00) << 8 | (a >> 8 & 0xff00) | a >> 24;
  R[3] = __builtin_bitreverse32(b) + __builtin_bswap64(upsample(a, b));
}

void test_saturation(uint a, uint b, global ulong *R, local uint *own) {
  int sum = (short)a + (short)b;
  R[0] = a + b < a ? UINT_MAX : a + b;
  R[1] = a > b ? a - b : 0;
  R[2] = sum > SHRT_MAX ? SHRT_MAX : sum < SHRT_MIN ? SHRT_MIN : sum;
  R[3] = (short)a < 0 ? -(short)a : (short)a;
}

void test_overflow_checks(uint a, uint b, global ulong *R, local uint *own) {
  int sum;
  uint difference;
  R[0] = b != 0 && a * b / b != a;
  R[1] = __builtin_add_overflow((int)a, (int)b, &sum) * 0x100000000L + sum;
  R[2] = __builtin_sub_overflow(a, b, &difference) * 0x100000000L + difference;
}

void test_three_way_comparison(uint a, uint b, global ulong *R, local uint *own) {
  R[0] = (a > b) - (a < b);
  R[1] = (int)a < (int)b ? -1 : (int)a != (int)b;
}

void test_counting_bits(uint a, uint b, global ulong *R, local uint *own) {
  R[0] = (a & (a - 1)) == 0;
  R[1] = a ? __builtin_ctz(a) : 32;
  R[2] = b ? __builtin_clzl(b) : 64;
}

// The closed forms of these sums need 33 and 65 bits.
void test_sums_of_series(uint a, uint b, global ulong *R, local uint *own) {
  uint narrow = 0;
  ulong wide = 0;
  for (uint n = 0; n < a % 50; n++) narrow += n * n;
  for (ulong n = 0; n < b % 50; n++) wide += n * a;
  R[0] = narrow, R[1] = wide;
}

void test_narrow_switch(uint a, uint b, global ulong *R, local uint *own) {
  switch (a & 3) {
  case 0: R[0] = b; break;
  case 1: R[1] = b + 1; break;
  case 2: R[2] = b * 3; break;
  case 3: R[3] = ~b; break;
  }
}

void test_odd_sized_copies(uint a, uint b, global ulong *R, local uint *own) {
  typedef union { ulong whole; struct { uchar first; struct { uchar bytes[7]; } rest; } parts; } split;
  split x = {upsample(a, b)}, y = {a};
  if (b & 1) y.parts.rest = x.parts.rest;
  R[0] = y.whole;
}

// Comparisons of lanes become one vector of bits.
void test_reductions(uint a, uint b, global ulong *R, local uint *own) {
  uchar8 v = as_uchar8(upsample(a, b));
  char8 big = v > (uchar8)100;
  R[0] = big.s0 | big.s1 | big.s2 | big.s3 | big.s4 | big.s5 | big.s6 | big.s7;
  R[1] = v.s0 + v.s1 + v.s2 + v.s3 + v.s4 + v.s5 + v.s6 + v.s7;
  R[2] = big.s0 && big.s1 && big.s2 && big.s3;
}

void test_fills_and_moves(uint a, uint b, global ulong *R, local uint *own) {
  global uchar *bytes = (global uchar *)R;
  for (uint n = 0; n < a % 32; n++) bytes[n] = b;
  bytes[0] = 1, bytes[2] = 2;
  for (uint n = b % 31; n > 0; n--) bytes[n] = bytes[n - 1];
}

void test_float_classes(uint a, uint b, global ulong *R, local uint *own) {
  float x = as_float(a), y = (int)b;
  R[0] = (x != x) + 2 * (__builtin_fabsf(x) == INFINITY) + 4 * __builtin_isnormal(x);
  R[1] = as_uint(as_float((as_uint(y) & 0x7fffffff) | (a & 0x80000000)));
  R[2] = as_uint(y < 100 ? y : 100);
}
