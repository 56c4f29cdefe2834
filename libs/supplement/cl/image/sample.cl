// Addressing and filtering, by the formulas of OpenCL's specification. No fetch is outside the image.
// A target supplies the Image, with its sizes, and FETCH_CHANNELS and SAMPLED_COLOUR.

HELPER int dimensions(Shape shape) { return shape == VOLUME ? 3 : shape == PLANE || shape == PLANE_ARRAY ? 2 : 1; }
HELPER bool is_array(Shape shape) { return shape == LINE_ARRAY || shape == PLANE_ARRAY; }

HELPER int nearest_inside(int i, int size) { return __builtin_elementwise_max(__builtin_elementwise_min(i, size - 1), 0); }

// Far outside the image every place is as good as any other, and an int may not hold it.
HELPER int index_of(float whole, int size) { return __builtin_fminf(__builtin_fmaxf(whole, -2), size); }

HELPER float in_pixels(float s, int size, Sampler sampler) {
  if (ADDRESSING(sampler) == CLK_ADDRESS_REPEAT)
    s -= __builtin_floorf(s);
  if (ADDRESSING(sampler) == CLK_ADDRESS_MIRRORED_REPEAT)
    s = __builtin_fabsf(s - 2 * __builtin_rintf(0.5f * s));
  return sampler & CLK_NORMALIZED_COORDS_TRUE ? s * size : s;
}

// Moves an index into the image, and notes if the border's colour is due instead.
HELPER int address(int i, int size, Sampler sampler, private bool *is_border) {
  if (ADDRESSING(sampler) == CLK_ADDRESS_REPEAT)
    i += i < 0 ? size : i >= size ? -size : 0;
  int inside = nearest_inside(i, size);
  *is_border |= ADDRESSING(sampler) == CLK_ADDRESS_CLAMP && inside != i;
  return inside;
}

HELPER uint4 addressed_channels(Image image, Shape shape, Kind kind, Sampler sampler, Place at) {
  bool is_border = false;
  Place inside = (Place)(address(at.x, image->width, sampler, &is_border),
                         dimensions(shape) > 1 ? address(at.y, image->height, sampler, &is_border) : 0,
                         dimensions(shape) > 2 ? address(at.z, image->depth, sampler, &is_border) : 0,
                         is_array(shape) ? nearest_inside(at.w, image->layers) : 0);
  return choose(is_border, 0, FETCH_CHANNELS(image, shape, kind, inside));
}

// With integer coordinates, OpenCL allows only samplers that neither normalise nor filter.
HELPER uint4 sample(Image image, Shape shape, Kind kind, Sampler sampler, Place at) {
  return SAMPLED_COLOUR(image, kind, sampler, addressed_channels(image, shape, kind, sampler, at));
}

// `weights` are those of the neighbours that come after `first`, along each axis.
HELPER uint4 blend(Image image, Shape shape, Sampler sampler, Place first, float3 weights) {
  float4 sum = -0.0f;
#pragma unroll
  for (int corner = 0; corner < 8; corner++) {
    if (corner >> dimensions(shape))
      break;
    Place step = (Place)(corner & 1, corner >> 1 & 1, corner >> 2, 0);
    float3 w = step.xyz != 0 ? weights : 1 - weights;
    float weight = w.x * (dimensions(shape) > 1 ? w.y : 1) * (dimensions(shape) > 2 ? w.z : 1);
    sum += weight * as_float4(addressed_channels(image, shape, FLOATS, sampler, first + step));
  }
  return as_uint4(sum);
}

HELPER uint4 sample(Image image, Shape shape, Kind kind, Sampler sampler, float4 at) {
  bool is_linear = kind == FLOATS && sampler & CLK_FILTER_LINEAR;
  float3 u = (float3)(in_pixels(at.x, image->width, sampler), in_pixels(at.y, image->height, sampler),
                      in_pixels(at.z, image->depth, sampler)) - (is_linear ? 0.5f : 0);
  float3 whole = (float3)(__builtin_floorf(u.x), __builtin_floorf(u.y), __builtin_floorf(u.z));
  Place first = (Place)(index_of(whole.x, image->width), index_of(whole.y, image->height),
                        index_of(whole.z, image->depth), index_of(__builtin_rintf(at.w), image->layers));
  if (is_linear)
    return SAMPLED_COLOUR(image, kind, sampler, blend(image, shape, sampler, first, u - whole));
  return sample(image, shape, kind, sampler, first);
}
