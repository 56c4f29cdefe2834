// build: -march=sm_80 -cl-std=CL3.0
// run: 5 6 -> 5 6 1 6 9
// shows: atom[.\w]*\.sys[.\w]*\.add
// shows: atom[.\w]*\.sys[.\w]*\.cas
// shows: atom(\.relaxed\.gpu)?(\.global)?\.or
kernel void k(global atomic_int *a, global int *out) {
  int expected = 6;
  out[0] = atomic_fetch_add_explicit(a, 1, memory_order_relaxed, memory_scope_all_devices);
  out[1] = atomic_fetch_or_explicit(a + 1, 1, memory_order_relaxed, memory_scope_device);
  out[2] = atomic_compare_exchange_strong_explicit(a, &expected, 9, memory_order_relaxed, memory_order_relaxed, memory_scope_all_devices);
  out[3] = expected;
  out[4] = atomic_load(a);
}
