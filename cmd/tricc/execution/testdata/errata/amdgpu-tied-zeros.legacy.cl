// build: -mcpu=gfx700 --no-cure=repeated-limit
// avoids: v_(min|max)_legacy
// The other cure happens to hide this form.
kernel void k(global float2 *in, global float *out) {
  size_t i = get_global_id(0);
  float a = in[i].x, b = in[i].y;
  out[i] = a <= b ? a : b;
}
