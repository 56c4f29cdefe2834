// build: -mcpu=gfx942
// items: 8
// run: -1.0 -2.0 -3.0 -4.0 5.0 6.0 7.0 8.0 -> 1.0 2.0 3.0 4.0 5.0 6.0 -7.0 8.0 _ _ _ _ _ _ -7.0 _
kernel void k(global float *in, global float *out) {
  int i = get_global_id(0);
  float x = in[i], v;
  if (i & 1) {
    v = fabs(x);
  } else {
    switch (i >> 1) {
    case 0: v = ((volatile global float *)in)[i];
    case 1: case 2: v = fabs(x); break;
    default: v = -x; out[8 + i] = v;
    }
  }
  out[i] = v;
}
