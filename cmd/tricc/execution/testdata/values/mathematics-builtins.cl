// The back ends would approximate these, or crash. Each result is scaled to an integer that the last bits do not change.
// build: -march=sm_80
// build: -mcpu=gfx942
// build: -mcpu=gfx942 -S -o k.s && -mcpu=gfx942 k.s
// releases: 19 22 23
// run: 4000000000 7 1e6 2.0 -2.5 -> 3 -3499 9367 6931 73890 -21850 12599 4000 8 -3 -2
kernel void k(global const uint *in, global int *out) {
  float large = as_float(in[2]), two = as_float(in[3]);
  out[0] = (int)__builtin_fmodf((float)in[0], (float)in[1]);
  out[1] = (int)(1e4f * __builtin_sinf(large));
  out[2] = (int)(1e4 * __builtin_cos(large));
  out[3] = (int)(1e4 * __builtin_log(two));
  out[4] = (int)(1e4 * __builtin_exp(two));
  out[5] = (int)(1e4f * __builtin_tanf(two));
  out[6] = (int)(1e4f * __builtin_cbrtf(two));
  out[7] = (int)(1e3f * __builtin_powif(two, (int)two) + 0.5f);
  out[8] = (int)__builtin_ldexp(two, (int)two);
  out[9] = __builtin_lroundf(as_float(in[4]));
  out[10] = __builtin_llrint(as_float(in[4]));
}
