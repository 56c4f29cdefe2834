// build: -march=sm_80
// run: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 -> 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
kernel void k(global ulong16 *in, global ulong16 *out) {
  ulong16 kept = *in;
  *in = *out;
  *out = kept;
}
