// build: -march=sm_70
// run: 0x89abcdef 0x01234567 68 0 -> 0x9abcdef0 0x12345678
kernel void k(global ulong *in, global ulong *out) { *out = rotate(in[0], in[1]); }
