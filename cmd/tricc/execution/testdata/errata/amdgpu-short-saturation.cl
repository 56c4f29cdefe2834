// build: -mcpu=gfx942
// run: 100.0 -> 100
// run: -40000.0 -> -32768
kernel void k(global float *in, global int *out) {
  size_t i = get_global_id(0);
  out[i] = (short)clamp((int)in[i], -32768, 32767);
}
