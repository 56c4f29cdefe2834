// build: -mcpu=gfx942
// releases: 19 22 23
// run: 0x10 0x10 0x10 0x10 -> 3 11 3 11
kernel void k(global const uint *in, global uint *out) {
  in += get_global_id(0);
  uchar b = in[0], c = in[2];
  ushort s = in[1], t = in[3];
  out[0] = (uchar)__builtin_clzg(b, -1);
  out[1] = (ushort)__builtin_clzg(s, -1);
  out[2] = (uchar)(c ? __builtin_clz(c) - 24 : -1);
  out[3] = (ushort)(t ? __builtin_clzs(t) : -1);
}
