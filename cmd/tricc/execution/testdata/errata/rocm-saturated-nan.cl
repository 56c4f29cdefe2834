// releases: 22
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// run: nan -> 0
kernel void k(global float *in, global int *out) {
  *out = convert_char_sat(*in);
}
