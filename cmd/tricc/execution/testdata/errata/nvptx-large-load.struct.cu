// build: -march=sm_80
// releases: 22 23
// run: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 -> 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// LLVM 23 makes a vector of a struct whose fields are alike.
struct Matrix { double a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p; };
extern "C" __global__ void k(Matrix *in, Matrix *out) {
  Matrix kept = *in;
  *in = *out;
  *out = kept;
}
