// build: -mcpu=gfx942
// run: 0x200 0x80000200 4.0 -> 0x1c800000 nan 2.0
// The first is 2 to the -140.
kernel void k(global const float *in, global float *out) {
  for (int i = 0; i < 3; i++) out[i] = sqrt(in[get_global_id(0) + i]);
}
