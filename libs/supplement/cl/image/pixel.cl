// Reading and writing one pixel.

// CUDA has no surface for linear memory, so a buffer's pixels are loaded and stored like any data.
HELPER uint4 load_buffer(Image image, uint x, int size) {
  if (x >= (uint)image->width)
    return 0;
  global const uchar *p = image->buffer + (size_t)x * size;
  if (size <= 4)
    return (uint4)(size == 1 ? *p : size == 2 ? *(global const ushort *)p : *(global const uint *)p, 0, 0, 0);
  return size == 8 ? (uint4)(*(global const uint2 *)p, 0, 0) : *(global const uint4 *)p;
}

HELPER void store_buffer(Image image, uint x, int size, uint4 bytes) {
  if (x >= (uint)image->width)
    return;
  global uchar *p = image->buffer + (size_t)x * size;
  switch (size) {
  case 1: *p = bytes.x; break;
  case 2: *(global ushort *)p = bytes.x; break;
  case 4: *(global uint *)p = bytes.x; break;
  case 8: *(global uint2 *)p = bytes.xy; break;
  default: *(global uint4 *)p = bytes;
  }
}

// These three are for an image that does not change while the kernel runs, and is no buffer.
#define FETCH_CHANNELS(image, shape, kind, at) fetch_texture(image->texture, shape, kind, at)
#define SAMPLED_COLOUR(image, kind, sampler, channels) colour_of(channels, image->order, kind)

HELPER uint4 fetch_pixel(Image image, Shape shape, Kind kind, Place at) {
  return colour_of(FETCH_CHANNELS(image, shape, kind, at), image->order, kind);
}

HELPER uint4 load_pixel(Image image, Shape shape, Kind kind, Place at) {
  int order = image->order, type = image->type, size = pixel_size(order, type);
  uint4 bytes = shape == BUFFER ? load_buffer(image, at.x, size) : load_surface(image->surface, shape, at, size);
  return colour_of(decode(bytes, type, kind), order, kind);
}

HELPER void store_pixel(Image image, Shape shape, Kind kind, Place at, uint4 colour) {
  int order = image->order, type = image->type, size = pixel_size(order, type);
  uint4 bytes = encode(channels_of(colour, order), type, kind);
  if (shape == BUFFER)
    store_buffer(image, at.x, size, bytes);
  else
    store_surface(image->surface, shape, at, size, bytes);
}
