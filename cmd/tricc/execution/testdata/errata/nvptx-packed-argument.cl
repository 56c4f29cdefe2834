// build: -march=sm_80
// run: 0x04030201 0x08070605 0x0c0b0a09 0x100f0e0d -> 0x0c0b0a09 0x05040302 0x0f0e0d0c 0x05040302
struct __attribute__((packed)) Loose { char c; int i; short s; };
struct __attribute__((packed)) Tight { int i; short s; };
struct __attribute__((packed)) Even { int2 pairs[2]; };
__attribute__((noinline)) int take(struct Loose l) { return l.i; }
__attribute__((noinline)) struct Loose give(global const struct Loose *l) { return *l; }
__attribute__((noinline)) int first(struct Tight t) { return t.i + (t.s & 0); }
__attribute__((noinline)) int pick(struct Even e, int i) { return e.pairs[i].x; }
kernel void k(global const struct Loose *in, global int *out) {
  struct Loose given = give(in);
  out[0] = take(in[1]), out[1] = given.i + (given.c - 1) + (given.s - 0x706);
  out[2] = first(*(global const struct Tight *)((global const char *)in + 11));
  out[3] = pick(*(global const struct Even *)((global const char *)in + 1), in->c - 1);
}
