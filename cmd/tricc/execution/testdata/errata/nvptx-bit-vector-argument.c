// build: -march=sm_80
// run: 0x12345678 0x00ff00ff 1 -> 0xedffa9ff 6
typedef _Bool Mask __attribute__((ext_vector_type(32)));
typedef _Bool Flags __attribute__((ext_vector_type(4)));
static const Flags table[2] = {{1, 0, 1, 1}, {0, 1, 1, 0}};
__attribute__((noinline)) Mask mix(Mask a, Mask b) { return ~a | b; }
__attribute__((noinline)) void put(Flags f, Flags *to) { *to = f; }
__attribute__((device_kernel)) void k(const int *in, int *out) {
  *(Mask *)out = mix(*(const Mask *)in, *(const Mask *)(in + 1));
  out[1] = 0;
  put(table[in[2]], (Flags *)(out + 1));
  out[1] &= 15;
}
