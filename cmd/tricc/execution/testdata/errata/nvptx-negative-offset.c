// build: -march=sm_80
// releases: 19 22 23
// run: 2 12 -> 2 3 -4
int table[4] = {1, 2, 3, 4}, *one_based = table - 1, negative = -4;
long before = (long)table - 4;
__attribute__((device_kernel)) void k(int *in, int *out) {
  out[0] = one_based++[in[0]], out[1] = *(int *)(before++ + in[1]), out[2] = negative++;
}
