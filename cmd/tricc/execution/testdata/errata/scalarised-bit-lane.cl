// build: --target=spirv64
// releases: 15 19
// run: 0x0340 0 -> 0
// run: 0x0243 3 -> 2
kernel void k(global const uchar2 *in, global int *out) {
  uchar lane = in[0].s1;
  int chosen = 7;
  switch (lane & 3) {
  case 0: case 1: case 2: chosen = 2; break;
  case 3: chosen = 0;
  }
  *out = chosen;
}
