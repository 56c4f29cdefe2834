// build: -mcpu=gfx942 -cl-std=CL2.0
// avoids: buffer_inv(?s:.*)s_load_dword s\d+, s\[\d+:\d+\], 0x4\b
kernel void k(global uint *in, global uint *out) {
  global atomic_uint *ready = (global atomic_uint *)in;
  if (get_local_id(0) == 0) {
    in[1] = 42;
    atomic_store_explicit(ready, 1, memory_order_release, memory_scope_device);
  } else if (get_local_id(0) == 64) {
    while (!atomic_load_explicit(ready, memory_order_acquire, memory_scope_device)) {}
    out[0] = in[1];
  }
}
