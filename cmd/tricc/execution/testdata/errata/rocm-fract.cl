// releases: 22
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// run: -inf -> 0x80000000
kernel void k(global float *in, global float *out) {
  float whole;
  *out = fract(*in, &whole);
}
