// build: -march=sm_80
// releases: 22
// run: 0x12345678 -> 0x34 7
// Without AMD's macro, a source may have functions of these names, with other types and meanings.
#ifndef cl_amd_media_ops2
inline int amd_bfe(uint x, uint offset, uint width) { return x >> 8 * offset & (1 << 8 * width) - 1; }
__attribute__((overloadable)) uint amd_bfm(uint x, uint y) { return x + y; }
#endif
kernel void k(global const uint *in, global uint *out) { out[0] = amd_bfe(*in, 2, 1), out[1] = amd_bfm(3, 4); }
