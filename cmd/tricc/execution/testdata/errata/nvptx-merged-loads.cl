// build: --target=spirv64 -o k.spv && -march=sm_80 k.spv
// run: 0 0 0 0 0x04030201 0x08070605 0x0c0b0a09 0x100f0e0d -> 0xaaaaaaff _ _ _ _ _ _ _ 0xfdfeff00 0xf9fafbfc
kernel void k(global const uint *restrict in, global uint *restrict out) {
  in += 8 * get_global_id(0), out += 16 * get_global_id(0);
  *(global char *)out = -1;
  char8 bytes = ((global const char8 *)in)[2];
  *(global char8 *)(out + 8) = bytes - convert_char8(((global const short8 *)in)[1]);
}
