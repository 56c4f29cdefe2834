// build: -march=sm_80
// releases: 19 22 23
// run: 5 -> 6
// shows: ld\.(relaxed|volatile)
static int watch(const int *flag) { return __atomic_load_n(flag, __ATOMIC_RELAXED); }

__attribute__((device_kernel)) void k(const int *restrict in, int *restrict out) { *out = watch(in) + 1; }
