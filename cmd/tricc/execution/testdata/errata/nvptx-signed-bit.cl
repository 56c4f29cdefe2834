// build: -march=sm_80
// run: 1.0 2.0 3 3 -> -1.0 -1.0 0.0 0.0
kernel void k(global const float2 *in, global float *out) {
  global const int *n = (global const int *)in;
  vstore2(__builtin_convertvector(in[0] < (float2)(1.5, 2.5), float2), 0, out);
  out[2] = out[3] = -((n[2] > 5) & (in->x < 4));
  if (n[3] == 3)
    out[1] = -((n[2] < 5) & (in->y < 4));
}
