// build: -mcpu=gfx942
// run: 0x04030201 1 -> 0x04030701
kernel void k(global const uint *in, global uchar4 *out) {
  uchar4 v = as_uchar4(in[get_global_id(0)]);
  v[in[1]] = 7;
  *out = v;
}
