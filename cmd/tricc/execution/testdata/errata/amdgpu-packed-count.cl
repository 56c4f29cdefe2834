// build: -mcpu=gfx942
// run: 0x22fffeff 0xc70000a8 0x100a714 0x707fa6 -> 0x2000000 0x393900 0x7390003 0x39010100
kernel void k(global const char16 *in, global char16 *out) {
  char16 x = in[get_global_id(0)];
  *out = x != (char16)0 ? clz(x) : (char16)57;
}
