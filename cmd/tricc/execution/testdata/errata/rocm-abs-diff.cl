// releases: 19
// build: -mcpu=gfx940 --rocm-path=/usr
// run: 0x7fffffff 0x80000000 -> 0xffffffff 0xffffffff
kernel void k(global int *in, global uint *out) {
  out[0] = abs_diff(in[0], in[1]);
  out[1] = abs_diff((long2)((long)in[0] << 32), (long2)((long)in[1] << 32)).y >> 32;
}
