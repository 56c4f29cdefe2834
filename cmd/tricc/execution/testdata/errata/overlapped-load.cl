// build: -mcpu=gfx942
// build: -march=sm_80
// releases: 22 23
// run: 0x03020100 0x07060504 0 1 0x03020100 0x07060504 0 1 0x03020100 0x07060504 0 1 -> 0x04030201 0x05040302 0x06050403 _ 0x09060300 0x15120f0c 0 3
struct __attribute__((packed)) Loose { uint word; };
uint4 whole(global const uint4 *p) { return (uint4)(((global const uint2 *)p)[0], ((global const uint2 *)p)[1]); }
kernel void k(global const uint4 *restrict in, global uint4 *restrict out) {
  in += get_global_id(0);
  global const uchar *bytes = (global const uchar *)in;
  uint field = ((global const struct Loose *)(bytes + 1))->word, copied, cast = as_uint(vload4(0, bytes + 35));
  __builtin_memcpy(&copied, bytes + 18, 4);
  uint4 sum = whole(in) + whole(in + 1) + whole(in + 2);
  out[0] = (uint4)(field, copied, cast, 0), out[1] = sum;
}
