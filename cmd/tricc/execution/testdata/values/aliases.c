// build: --target=spirv64
// build: -march=sm_80
// build: -mcpu=gfx942
// run: 5 -> 15 15 7
__attribute__((noinline)) int impl(int v) { return v * 3; }
int api(int v) __attribute__((weak, alias("impl")));
int older(int v) __attribute__((alias("impl")));
int table[2] = {6, 7};
extern int entries[2] __attribute__((alias("table")));
__attribute__((device_kernel)) void k(const int *in, int *out) { out[0] = api(in[0]); out[1] = older(in[0]); out[2] = entries[in[0] & 1]; }
