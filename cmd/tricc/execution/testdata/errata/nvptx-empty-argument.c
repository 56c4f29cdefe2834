// build: -march=sm_80 -O0
// run: 5 -> 5
struct Empty {};
struct Empty store(struct Empty first, int *to, struct Empty second, int value) {
  *to = value;
  return second;
}
__attribute__((device_kernel)) void k(const int *in, int *out) {
  struct Empty e;
  e = store(e, out, e, *in);
}
