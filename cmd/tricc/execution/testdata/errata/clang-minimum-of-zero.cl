// build: -march=sm_80
// build: -mcpu=gfx942
// releases: 22 23
// run: -0.0 -0.0 -> 0 0
kernel void k(global const float *in, global float *out) {
  out[0] = __builtin_fminf(in[0] + 0.0f, 1.0f);
  out[1] = __builtin_fmaxf(in[1] + 0.0f, -1.0f);
}
