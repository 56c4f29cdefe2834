// build: -mcpu=gfx942 -O0
// run: 10 20 30 0 2 1 -> 30 10 7 30
kernel void k(global int3 *in, global int *out) {
  int3 v = in[0], at = in[1 + get_global_id(0)];
  out[0] = v[at.x];
  v[at.y] = 7;
  vstore3(v, 0, out + 1);
}
