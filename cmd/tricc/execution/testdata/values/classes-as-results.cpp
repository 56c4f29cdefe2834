// A class with a constructor for copies is built where its caller keeps it, and portable code cannot tell it from a struct.
// A plain pointer has one name in C++, though not in OpenCL.
// build: --target=spirv64 -c -DLIBRARY $source -o l.o && --target=spirv64 -c $source -o k.o && -march=sm_80 k.o l.o
// build: --target=spirv64 -c -DLIBRARY $source -o l.o && -mcpu=gfx942 -g $source l.o
// build: --target=spirv64 -c $source -o k.o && -march=sm_80 -DLIBRARY k.o $source
// releases: 22
// run: 3 9 -> 1 4 6 9 2 7 5
struct Cursor {
  int value, *at = &value;
  Cursor(int v) : value(v) {}
  Cursor(const Cursor &other) : value(*other.at + 1) {}
};
struct Span { int *first; char length; };
struct Bytes {
  char a, b, c;
  ~Bytes() {}
};
Cursor make(int), advance(Cursor);
Span rest(int *, char);
Bytes from(char);

#ifdef LIBRARY
Cursor make(int v) { return v; }
Cursor advance(Cursor c) { return *c.at + 1; }
Span rest(int *all, char length) { return {all + 1, char(length - 1)}; }
Bytes from(char a) { return {a, char(a + 2), char(a + 4)}; }
#else
extern "C" __attribute__((device_kernel)) void k(int *in, int *out) {
  Cursor c = make(*in);
  out[0] = c.at == &c.value;
  c.value++;
  out[1] = *c.at, out[2] = *advance(c).at;
  Span s = rest(in, *in);
  out[3] = *s.first, out[4] = s.length;
  Bytes b = from(*in);
  out[5] = b.c, out[6] = b.b;
}
#endif
