// releases: 19 22 23
// build: -mcpu=gfx942
// build: -mcpu=gfx942 -c -emit-llvm -o k.bc && -mcpu=gfx942 k.bc
// run: 0x04030201 0x08070605 0 0 1 -> 4 8 7
// run: 0x04030201 0x08070605 0 0 0 -> 3 8 7
union U { struct { char c; long l; } s; unsigned char b[16]; };
static int fourth(U u) { return u.b[3]; }
static int third(U u) { return u.b[2]; }
static U same(const U *u) { return *u; }
struct Reader { virtual int read(U u) const { return u.b[6]; } };
extern "C" __attribute__((device_kernel)) void k(U *in, int *out) {
  int (*volatile pick)(U) = in[1].b[0] ? fourth : third;
  U (*volatile get)(const U *) = same;
  Reader reader, *volatile through = &reader;
  out[0] = pick(*in);
  out[1] = get(in).b[7];
  out[2] = through->read(*in);
}
