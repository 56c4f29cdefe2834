// build: -mcpu=gfx942 -O0 --no-cure=amdgpu-irreducible-edge
// releases: 19 22 23
// items: 8
// run: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0xe3765dff 0x81ae179f 0x1fe6b1bf 0xbe1f741f 0x5c55397f 0xfa8d0e9c 0x98c544be 0x36fb8310 -> _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ 0x501a020f _
// With the other cure, it takes a much longer kernel to fill a register with spills before the loop.
kernel void k(global uint *in, global uint *out) {
  int i = get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint x = in[16 + i], n = 0;
  if (x & 1) goto halve;
triple:
  x = x * 3 + 1;
  if (++n > 9) goto done;
halve:
  x >>= 1;
  if (x & 2) goto triple;
  switch (x % 5) {
  case 0: n += 2;
  case 1: goto triple;
  case 2: n++; break;
  default: if (++n < 7) goto halve;
  }
done:
  out[16 + i] = x + n;
}
