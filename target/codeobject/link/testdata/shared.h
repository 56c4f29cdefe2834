#define KERNEL extern "C" __attribute__((amdgpu_kernel, visibility("protected")))
#define EXPORTED __attribute__((visibility("default")))
#define WEAK __attribute__((weak))

EXPORTED extern int second_table[4];
template <class T> T counter = 3;
__attribute__((noinline)) inline int twice(int x) { return 2 * x + counter<int>; }
