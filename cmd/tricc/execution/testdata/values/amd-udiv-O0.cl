// build: -mcpu=gfx942 -O0
// run: 0xffff 1 -> 0xffffffff
// Unsigned division of sign-extended shorts.
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  out[i] = (uint)(short)in[2 * i] / ((uint)(short)in[2 * i + 1] | 1);
}
