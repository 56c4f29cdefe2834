constant uint primes[4] = {2, 3, 5, 7};

// A leaf, whose frame no instruction shows. It is larger than any stack that a runtime adds.
__attribute__((noinline)) static uint deep(uint seed, uint at) {
  volatile uint table[4400];
  for (uint n = 0; n < 4400; n += 83)
    table[n] = seed * n;
  return table[at % 53 * 83];
}

// All of the 90 values are live at once.
uint heavy(global const uint *in, uint i) {
  uint values[90], sum = 0;
#pragma unroll
  for (uint n = 0; n < 90; n++)
    values[n] = ((global const volatile uint *)in)[(i + n) % 128];
  __asm__ volatile("" ::: "s90", "a9");
#pragma unroll
  for (uint n = 90; n-- > 0;)
    sum = sum * 31 + (values[n] ^ values[89 - n] >> 3);
  return sum + deep(sum, i);
}
