// Between the bytes of a pixel, its channels in the order of memory, and its colour.

// A set of orders or of types is a mask. A switch would leave branches in each read.
#define MEMBER(name) (1u << (CLK_##name & 31))
HELPER bool is_among(int value, uint set) { return set >> (value & 31) & 1; }

#define GREY (MEMBER(INTENSITY) | MEMBER(LUMINANCE))
#define ONLY_RED (MEMBER(R) | MEMBER(DEPTH))
#define ALPHA_FIRST (MEMBER(A) | MEMBER(ARGB) | MEMBER(ABGR))
#define BLUE_BEFORE_RED (MEMBER(BGRA) | MEMBER(ABGR))
#define NO_GREEN (ONLY_RED | MEMBER(A) | MEMBER(RA))
#define NO_BLUE (NO_GREEN | MEMBER(RG))
#define NO_ALPHA (ONLY_RED | MEMBER(RG) | MEMBER(LUMINANCE))

HELPER uint4 choose(bool first, uint4 a, uint4 b) { return first ? a : b; }
HELPER uint opaque_alpha(Kind kind) { return kind == FLOATS ? as_uint(1.0f) : 1; }

// Channels of 0 give the border's colour, as OpenCL defines it for each order.
HELPER uint4 colour_of(uint4 c, int order, Kind kind) {
  c = choose(is_among(order, ALPHA_FIRST), c.yzwx, c);
  c = choose(is_among(order, BLUE_BEFORE_RED), c.zyxw, c);
  c = choose(is_among(order, GREY), c.xxxx, c);
  c = choose(is_among(order, MEMBER(RA)), c.xyzy, c);
  uint opaque = opaque_alpha(kind);
  return (uint4)(is_among(order, MEMBER(A)) ? 0 : c.x, is_among(order, NO_GREEN) ? 0 : c.y,
                 is_among(order, NO_BLUE) ? 0 : c.z, is_among(order, NO_ALPHA) ? opaque : c.w);
}

HELPER uint4 channels_of(uint4 c, int order) {
  c = choose(is_among(order, MEMBER(RA)), c.xwzw, c);
  c = choose(is_among(order, BLUE_BEFORE_RED), c.zyxw, c);
  return choose(is_among(order, ALPHA_FIRST), c.wxyz, c);
}

#define ONE_BYTE (MEMBER(SNORM_INT8) | MEMBER(UNORM_INT8) | MEMBER(SIGNED_INT8) | MEMBER(UNSIGNED_INT8))
#define FOUR_BYTES (MEMBER(SIGNED_INT32) | MEMBER(UNSIGNED_INT32) | MEMBER(FLOAT))
#define SNORM (MEMBER(SNORM_INT8) | MEMBER(SNORM_INT16))

HELPER int channel_bits(int type) { return is_among(type, ONE_BYTE) ? 8 : is_among(type, FOUR_BYTES) ? 32 : 16; }

HELPER int pixel_size(int order, int type) {
  int count = is_among(order, ONLY_RED | GREY | MEMBER(A)) ? 1 : is_among(order, MEMBER(RG) | MEMBER(RA)) ? 2 : 4;
  return count * channel_bits(type) / 8;
}

HELPER uint4 unpack(uint4 bytes, int bits) {
  if (bits == 8)
    return __builtin_convertvector(as_uchar4(bytes.x), uint4);
  return bits == 16 ? __builtin_convertvector(as_ushort4(bytes.xy), uint4) : bytes;
}

HELPER uint4 pack(uint4 channels, int bits) {
  if (bits == 8)
    return (uint4)(as_uint(__builtin_convertvector(channels, uchar4)), 0, 0, 0);
  return bits == 16 ? (uint4)(as_uint2(__builtin_convertvector(channels, ushort4)), 0, 0) : channels;
}

HELPER uint greatest(int bits, bool is_signed) { return ~0u >> (32 - bits + is_signed); }
HELPER int4 extend_sign(uint4 x, int bits) { return as_int4(x << (32 - bits)) >> (32 - bits); }

// A step of Newton's makes the quotient correctly rounded, which OpenCL's division need not be.
HELPER float normalised(int x, int bits, bool is_signed) {
  float scale = greatest(bits, is_signed);
  float inverse = bits == 8 ? (is_signed ? 1.0f / 127 : 1.0f / 255) : (is_signed ? 1.0f / 32767 : 1.0f / 65535);
  float rough = x * inverse;
  return __builtin_fmaxf(fused(fused(-rough, scale, (float)x), inverse, rough), -1);
}

HELPER int denormalised(float x, int bits, bool is_signed) {
  float scale = greatest(bits, is_signed), least = is_signed ? -scale - 1 : 0;
  return x != x ? 0 : __builtin_rintf(__builtin_fminf(__builtin_fmaxf(x * scale, least), scale));
}

#define EACH_LANE(T, f, v, ...) (T)(f(v.x, __VA_ARGS__), f(v.y, __VA_ARGS__), f(v.z, __VA_ARGS__), f(v.w, __VA_ARGS__))

HELPER uint4 decode(uint4 bytes, int type, Kind kind) {
  int bits = channel_bits(type);
  uint4 stored = unpack(bytes, bits);
  if (kind == UINTS || bits == 32)
    return stored;
  if (kind == INTS)
    return as_uint4(extend_sign(stored, bits));
  if (type == CLK_HALF_FLOAT)
    return as_uint4(__builtin_convertvector(as_half4(bytes.xy), float4));
  bool is_signed = is_among(type, SNORM);
  int4 whole = is_signed ? extend_sign(stored, bits) : as_int4(stored);
  return as_uint4(EACH_LANE(float4, normalised, whole, bits, is_signed));
}

HELPER uint4 saturated(uint4 channels, int bits) { return __builtin_elementwise_min(channels, (uint4)greatest(bits, false)); }

HELPER uint4 saturated(int4 channels, int bits) {
  int4 most = greatest(bits, true);
  return as_uint4(__builtin_elementwise_max(__builtin_elementwise_min(channels, most), ~most));
}

HELPER uint4 encode(uint4 channels, int type, Kind kind) {
  int bits = channel_bits(type);
  if (bits == 32)
    return channels;
  if (kind == UINTS)
    return pack(saturated(channels, bits), bits);
  if (kind == INTS)
    return pack(saturated(as_int4(channels), bits), bits);
  float4 values = as_float4(channels);
  if (type == CLK_HALF_FLOAT)
    return (uint4)(as_uint2(__builtin_convertvector(values, half4)), 0, 0);
  return pack(as_uint4(EACH_LANE(int4, denormalised, values, bits, is_among(type, SNORM))), bits);
}
