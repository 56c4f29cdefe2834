// Each half is optimised or translated by itself, or not at all.
// build: -mcpu=gfx942 -DA -c -emit-llvm $source -o a.bc && -mcpu=gfx942 a.bc $source
// build: -mcpu=gfx942 -c -emit-llvm $source -o b.bc && -mcpu=gfx942 -DA b.bc $source
// build: -mcpu=gfx942 -c -emit-llvm $source -o b.bc && -mcpu=gfx942 -DA -c -emit-llvm $source -o a.bc && -mcpu=gfx942 a.bc b.bc
// build: --target=spirv64 -DA -c $source -o a.o && -mcpu=gfx942 a.o $source
// build: -march=sm_80 -DA -c -emit-llvm $source -o a.bc && -march=sm_80 a.bc $source
// build: --target=spirv64 -c $source -o b.o && -march=sm_80 -DA b.o $source
// build: --target=spirv64 -DA -c $source -o a.o && --target=spirv64 a.o $source
// run: 0x04030201 0x08070605 3 0x44332211 -> 4 8 0x44332211 9 3
typedef struct { char c; long l; } S;
typedef struct { S s; } Twin; // a link gives it and U one type
typedef union { S s; uchar b[16]; } U;
typedef union { int3 v; int w[4]; } V;
int byte(U), lane(V), field(Twin);
U same(global U *);
#ifdef A
int field(Twin t) { return t.s.l; }
int byte(U u) { return u.b[3]; }
int lane(V v) { return v.w[3]; }
U same(global U *u) { return *u; }
#else
constant U fixed = {.b = {0, 0, 0, 9}};
kernel void k(global U *in, global int *out) {
  out[4] = field(*(global Twin *)in);
  out[0] = byte(*in);
  out[1] = same(in).b[7];
  out[2] = lane(*(global V *)in);
  out[3] = byte(fixed);
}
#endif
