// build: -mcpu=gfx942
// run: 0x7fc00000 -> 3.5
// run: 2.0 -> 4.0
// NaN is neither less nor greater, so it must give 3.5.
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  float v = ((global const float *)in)[i];
  ((global float *)out)[i] = __builtin_islessgreater(v, 3.5f) ? v * 2 : 3.5f;
}
