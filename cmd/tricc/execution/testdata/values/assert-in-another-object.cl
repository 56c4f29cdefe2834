// Only the link learns that the kernel may stop.
// build: -c -DCALLEE -o callee.o $source && -c -o kernel.o $source && kernel.o callee.o
// run: 0 -> 1 5
// run: 1 -> 1 0xAAAAAAAA
int checked(int x);
#ifdef CALLEE
int checked(int x) {
  if (x) __builtin_trap();
  return 5;
}
#else
kernel void k(global const int *in, global int *out) { out[0] = 1, out[1] = checked(*in); }
#endif
