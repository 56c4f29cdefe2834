// The pass lower-images makes calls of these from OpenCL C's image functions. A size has the order of a Place.

#define SAMPLE_IMAGE(T)                                                                                                        \
  UNMANGLED uint4 __sample_image_at_##T(Handle handle, int4 size, Shape shape, Kind kind, T##4 at, Sampler sampler, int order) { \
    struct Description image = {handle, order, size.x, size.y, size.z, size.w};                                                \
    return sample(&image, shape, kind, sampler, at);                                                                           \
  }
SAMPLE_IMAGE(int) SAMPLE_IMAGE(float)

// The rest are undefined outside the image. A read there gives the nearest pixel, and a write does nothing.

UNMANGLED uint4 __load_image(Handle handle, int4 size, Shape shape, Kind kind, Place at) {
  Place inside = (Place)(nearest_inside(at.x, size.x), nearest_inside(at.y, size.y), nearest_inside(at.z, size.z), nearest_inside(at.w, size.w));
  return READ_TEXEL(load, handle, kind, inside);
}

HELPER bool is_below(int i, int size) { return (uint)i < (uint)size; }

// OpenCL saturates an integer that its channel cannot hold, and Vulkan leaves the result undefined.
UNMANGLED void __store_image(Handle handle, int4 size, Shape shape, Kind kind, Place at, uint4 colour, int type) {
  if (!(is_below(at.x, size.x) & ((dimensions(shape) < 2) | is_below(at.y, size.y)) &
        ((dimensions(shape) < 3) | is_below(at.z, size.z)) & (!is_array(shape) | is_below(at.w, size.w))))
    return;
  if (kind == FLOATS)
    __image_storef(handle, at.x, at.y, at.z, at.w, as_float4(colour));
  else if (kind == INTS)
    __image_storei(handle, at.x, at.y, at.z, at.w, as_int4(saturated(as_int4(colour), channel_bits(type))));
  else
    __image_storeui(handle, at.x, at.y, at.z, at.w, saturated(colour, channel_bits(type)));
}
