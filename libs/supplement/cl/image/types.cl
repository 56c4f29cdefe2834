// What the image functions of every target speak of.

// A Sampler is its CLK_ flags.
typedef uint Sampler;

#define ADDRESSING(sampler) ((sampler) & 0x0E)

typedef enum { LINE, LINE_ARRAY, PLANE, PLANE_ARRAY, VOLUME, BUFFER } Shape;

// A Place is x, y, z and the layer. Those that a shape lacks are 0.
typedef int4 Place;

// What a kernel takes the channels for. Until then they travel as the bits of 32-bit numbers.
typedef enum { FLOATS, INTS, UINTS } Kind;
