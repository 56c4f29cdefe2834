// build: -mcpu=gfx1100 -O0
// releases: 22 23
// run: 0x11223344 0x55667788 -> 0x88776655 0x44332211
kernel void k(global ulong *in, global ulong *out) { out[0] = __builtin_bswap64(in[0]); }
