// build: -march=sm_80
// build: -march=sm_50
// releases: 19 22 23
// run: 5 -> 6
// shows: ld\.acquire\.sys|ld\.volatile(.*\n)+\s+membar\.sys
__attribute__((device_kernel)) void k(int *in, int *out) {
  int x = __atomic_load_n(in, __ATOMIC_ACQUIRE);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __atomic_store_n(out, x + 1, __ATOMIC_RELEASE);
}
