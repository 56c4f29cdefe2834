// build: --target=spirv64 -fvectorize
// releases: 22 23
// run: 3 0 -> 2
// run: 3 1 -> -1
kernel void k(global const uint *restrict in, global int *restrict out) {
  int skips = in[1];
  char sum = -1;
  for (uint n = in[0] & 3; n--;) {
    if (skips) continue;
    sum += (char)n;
  }
  *out = sum;
}
