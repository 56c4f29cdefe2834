static inline int element(global const int *p, int i) {
  return p[i]; // in_header: work-item 255: access out of bounds: it reads 4 bytes at offset 1024 of argument 1, which has 1024
}

__attribute__((noinline)) static void set(global int *p, int i) {
  p[i] = 1; // in_call: work-item 255: access out of bounds: it writes 4 bytes at offset 1024 of argument 0, which has 1024
}
