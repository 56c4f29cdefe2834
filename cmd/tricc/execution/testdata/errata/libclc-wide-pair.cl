// releases: 23
// build: -mcpu=gfx942
// run: 0.0 1.0 2.0 3.0 4.0 5.0 6.0 7.0 -> 0 117 362 1001 2728 7420 20171 54831
kernel void k(global float8 *in, global int8 *out) {
  *out = convert_int8(100 * sinh(*in));
}
