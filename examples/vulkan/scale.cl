// Multiplies n numbers, with one work-item for each. The range may be rounded up past n.
kernel void scale(global const float *in, float by, global float *out, uint n) {
  size_t i = get_global_id(0);
  if (i < n)
    out[i] = in[i] * by;
}
