// build: -march=sm_80
// releases: 22 23
// run: 0x80 0x100 4 0 4 0 -> 0x800 0x1000 8 0x800 8 0x10 8 0x10
// run: 0x80 0x100 4 1 4 0 -> 0 0 0 0 0 0 8 0x10
uint down(uint x, uint n) { return x >> n; }
kernel void k(global const ulong *in, global ulong *out) {
  ulong x = in[0], n = in[1];
  ulong2 counts = (ulong2)(n, in[2]);
  ushort small = n > 15 ? 0 : (ushort)x << n;
  out[0] = n < 64 ? x << n : 0;
  out[1] = (n < 32 ? down(x, n) : 0) | (ulong)small << 32;
  vstore2(counts < 64 ? (ulong2)(x) >> counts : 0, 1, out);
}
