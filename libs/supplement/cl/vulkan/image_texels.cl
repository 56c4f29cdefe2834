// Moving one pixel. Vulkan converts and orders its channels, and fills in those that the image lacks.

// A Handle is a kernel's argument. The pass `images` follows it there, and views that image in the type of each call.
typedef global void *Handle;

typedef private const struct Description {
  Handle handle;
  int order;
  int width, height, depth, layers;
} *Image;

// A fetch is from a read_only image, and a load from one that may change. No place may be outside the image.
#define TEXELS(suffix, C)                                                              \
  __attribute__((const)) C __image_fetch##suffix(Handle, int x, int y, int z, int layer); \
  __attribute__((pure)) C __image_load##suffix(Handle, int x, int y, int z, int layer);   \
  void __image_store##suffix(Handle, int x, int y, int z, int layer, C colour);
TEXELS(f, float4) TEXELS(i, int4) TEXELS(ui, uint4)

// An access in another type than the image's is not valid, even if nothing uses the result.
#define READ_TEXEL(access, handle, kind, at)                                     \
  (kind == FLOATS ? as_uint4(__image_##access##f(handle, at.x, at.y, at.z, at.w)) \
   : kind == INTS ? as_uint4(__image_##access##i(handle, at.x, at.y, at.z, at.w)) \
                  : __image_##access##ui(handle, at.x, at.y, at.z, at.w))

#define FETCH_CHANNELS(image, shape, kind, at) READ_TEXEL(fetch, image->handle, kind, at)
#define SAMPLED_COLOUR with_border_alpha

// Only the border needs the order, which the host has to pass.
HELPER uint4 with_border_alpha(Image image, Kind kind, Sampler sampler, uint4 colour) {
  if (ADDRESSING(sampler) == CLK_ADDRESS_CLAMP)
    colour.w = is_among(image->order, NO_ALPHA | MEMBER(RGB) | MEMBER(sRGB)) ? opaque_alpha(kind) : colour.w;
  return colour;
}
