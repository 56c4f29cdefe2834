// build: -mcpu=gfx942
// build: -mcpu=gfx942 -c -emit-llvm -o k.bc && -mcpu=gfx942 k.bc
// build: -march=sm_80
// run: 0x04030201 0x08070605 3 0x44332211 -> 4 8 0x44332211 0x08070605
typedef union { struct { char c; long l; } s; uchar b[16]; } U;
typedef union { int3 v; int w[4]; } V;
typedef struct { U u[1]; } Nested;
__attribute__((noinline)) int byte(U u) { return u.b[3]; }
__attribute__((noinline)) int lane(V v) { return v.w[3]; }
__attribute__((noinline)) U same(global U *u) { return *u; }
__attribute__((noinline)) Nested copy(Nested n) { return n; }
kernel void k(global U *in, global int *out) {
  out[0] = byte(*in);
  out[1] = same(in).b[7];
  out[2] = lane(*(global V *)in);
  Nested n = copy(*(global Nested *)in);
  out[3] = n.u[0].b[4] | n.u[0].b[5] << 8 | n.u[0].b[6] << 16 | n.u[0].b[7] << 24;
}
