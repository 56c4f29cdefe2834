void test_nested_loops(uint a, uint b, global ulong *R, local uint *own) {
  uint sum = 0, turns = 0;
  for (uint x = 0; x < a % 7; x++) {
    if (x == b % 5) continue;
    for (uint y = x; y < 6; y++, turns++) {
      if ((b >> y & 3) == 3) break;
      sum = sum * 31 + (x ^ y);
    }
  }
  R[0] = sum;
  R[1] = turns;
}

void test_while_and_do(uint a, uint b, global ulong *R, local uint *own) {
  uint n = a % 100 + 1, steps = 0, digits = 0;
  while (n != 1) {
    n = n & 1 ? 3 * n + 1 : n >> 1;
    steps++;
  }
  do digits++;
  while (b >>= 3);
  R[0] = steps;
  R[1] = digits;
}

void test_values_swapped_in_a_loop(uint a, uint b, global ulong *R, local uint *own) {
  uint x = a, y = b, z = 1;
  for (uint n = a & 7; n > 0; n--) {
    uint t = x;
    x = y, y = z, z = t;
  }
  R[0] = x, R[1] = y, R[2] = z;
}

void test_switch(uint a, uint b, global ulong *R, local uint *own) {
  switch (a & 15) {
  case 0: b += 3;
  case 1: case 7: b *= 5; break;
  default: b = ~b;
  case 9: b ^= a; break;
  case 12: return;
  }
  R[0] = b;
}

void test_switch_on_each_width(uint a, uint b, global ulong *R, local uint *own) {
  switch ((long)(int)a * 0x100000001L / 2) {
  case 0: R[0] = 1; break;
  case -0x80000000L: R[1] = b; break;
  case 0x100000001L: R[2] = 3; break;
  }
  switch ((char)b) {
  case -1: R[3] = a; break;
  case -128: R[2] = 5; break;
  case 100: R[1] = 6; break;
  }
}

void test_switch_as_a_table(uint a, uint b, global ulong *R, local uint *own) {
  short v = -1;
  switch (a % 9) {
  case 0: v = 17; break;
  case 1: v = -4; break;
  case 2: v = 900; break;
  case 3: v = 2; break;
  case 4: v = 71; break;
  case 6: v = -300; break;
  }
  R[0] = v;
}

void test_goto(uint a, uint b, global ulong *R, local uint *own) {
  uint n = 0;
  goto last;
first:
  b = b * 3 + n;
  if (b % 11 == 0) goto done;
last:
  if (n++ < a % 6) goto first;
  b = ~b;
done:
  R[0] = b;
}

// The loop has two entries, so that it cannot be structured without copying.
void test_irreducible_loop(uint a, uint b, global ulong *R, local uint *own) {
  uint n = b % 5;
  if (a & 1) goto middle;
  do {
    a = a * 7 + 1;
  middle:
    a ^= a >> 3;
  } while (n--);
  R[0] = a;
}

static bool count(uint *calls, bool answer) { return *calls = *calls * 2 + 1 + answer, answer; }

void test_short_circuits(uint a, uint b, global ulong *R, local uint *own) {
  uint calls = 0;
  R[0] = (count(&calls, a & 1) && count(&calls, a & 2)) || !count(&calls, b & 1);
  R[1] = calls;
}

__attribute__((noinline)) static int first_set(uint bits, char from, bool upwards) {
  for (int n = from; n >= 0 && n < 32; n += upwards ? 1 : -1)
    if (bits >> n & 1) return n;
  return -1;
}

void test_calls(uint a, uint b, global ulong *R, local uint *own) {
  R[0] = first_set(a, b & 31, b & 32);
  R[1] = first_set(b, -(char)(a & 1), true);
}

void test_loop_hints(uint a, uint b, global ulong *R, local uint *own) {
#pragma unroll
  for (int n = 0; n < 4; n++) a = a * 5 + b;
#pragma unroll 2
  for (uint n = 0; n < b % 9; n++) a ^= a << 3;
#pragma nounroll
  for (int n = 0; n < 3; n++) a += a >> 5;
  if (a % 4 > 3) __builtin_unreachable();
  R[0] = __builtin_expect(a & 1, 0) ? a : b;
}
