// build: -march=sm_80 -g
// run: 1 -> 8
// The table's symbol has a dot, which PTX cannot spell in debug information either.
kernel void k(global const int *in, global int *out) {
  constant int table[2] = {7, 8};
  *out = table[*in];
}
