// build: -mcpu=gfx942
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// releases: 19 22 23
// run: 0x80000000 0xc0400000 -> 0x7f800000 1
// rootn(-0, -2) is +infinity, and powr of a negative number is NaN.
kernel void k(global const uint *in, global uint *out) {
  size_t i = get_global_id(0);
  out[2 * i] = as_uint(rootn(as_float(in[2 * i]), -2));
  out[2 * i + 1] = isnan(powr(as_float(in[2 * i + 1]), 2.0f));
}
