// build: -mcpu=gfx942
// run: 5 0 3 0 11 22 -> 11 0xAAAAAAAA
// run: 3 0 5 0 11 22 -> 22 3
kernel void k(global uint *restrict in, global uint *restrict out) {
  long n = ((global long *)in)[0], m = ((global long *)in)[1];
  uint p = in[4], q = in[5];
  out[0] = n > m ? p : q;
  if (n > m) return;
  out[get_local_id(0) + 1] = in[get_local_id(0)];
}
