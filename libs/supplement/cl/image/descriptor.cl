// What a host passes for an image and for a sampler. docs/images.md is the contract.

// An image is a pointer to one of these.
typedef global const struct {
  ulong texture, surface;
  global uchar *buffer;
  int order, type;
  int width, height, depth, layers;
} *Image;

#define IMAGE(image) __builtin_astype(image, Image)

// A sampler has the type of a pointer, but not the value of one.
#define SAMPLER(sampler) ((Sampler)(size_t)__builtin_astype(sampler, constant void *))

UNMANGLED constant void *__translate_sampler_initializer(Sampler flags) { return (constant void *)(size_t)flags; }
