// releases: 19 22
// build: -mcpu=gfx942 --device-libs=libclc
// run: 1.0 -149 -> 1
kernel void k(global int *in, global float *out) {
  *out = ldexp(as_float(in[0]), in[1]);
}
