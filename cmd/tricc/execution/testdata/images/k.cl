#pragma OPENCL EXTENSION cl_khr_3d_image_writes : enable

#define NORMALIZED(address, filter) CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_##address | CLK_FILTER_##filter
#define IN_PIXELS(address, filter) CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_##address | CLK_FILTER_##filter

// M(number, flags, x), in the order of the test's list.
#define EACH_MODE(M, first, filter, x)                                                        \
  M(first##0, IN_PIXELS(CLAMP_TO_EDGE, filter), x) M(first##1, IN_PIXELS(CLAMP, filter), x)   \
  M(first##2, NORMALIZED(CLAMP_TO_EDGE, filter), x) M(first##3, NORMALIZED(CLAMP, filter), x) \
  M(first##4, NORMALIZED(REPEAT, filter), x) M(first##5, NORMALIZED(MIRRORED_REPEAT, filter), x)
#define EACH_SAMPLER(M, x) EACH_MODE(M, 1, NEAREST, x) EACH_MODE(M, 2, LINEAR, x)

#define DEFINE(n, flags, _) constant sampler_t sampler##n = flags;
EACH_SAMPLER(DEFINE, )

// Each work-item picks its own sampler.
#define READ(n, flags, at) case n: out[i] = read_imagef(image, sampler##n, at); break;
#define SAMPLE(name, type, lanes)                                                                                  \
  kernel void sample_##name(global float4 *out, global const float4 *at, read_only type image, sampler_t passed) { \
    int i = get_global_id(0);                                                                                      \
    switch (10 + i % 13 / 6 * 10 + i % 13 % 6) {                                                                   \
      EACH_SAMPLER(READ, at[i].lanes)                                                                              \
    default: out[i] = read_imagef(image, passed, at[i].lanes);                                                     \
    }                                                                                                              \
  }
SAMPLE(line, image1d_t, x)
SAMPLE(lines, image1d_array_t, xy)
SAMPLE(plane, image2d_t, xy)
SAMPLE(planes, image2d_array_t, xyzw)
SAMPLE(volume, image3d_t, xyzw)

int2 around(int i) { return (int2)(i % 9 - 2, i / 9 % 7 - 2); }

// OpenCL defines only the second of these outside the image.
kernel void outside(global int4 *out, read_only image2d_t image, write_only image2d_t unused, sampler_t unused_too) {
  const sampler_t border = IN_PIXELS(CLAMP, NEAREST), none = IN_PIXELS(NONE, NEAREST);
  int i = get_global_id(0);
  out[3 * i] = read_imagei(image, around(i) * (i < 64 ? 1 : 1 << 28));
  out[3 * i + 1] = read_imagei(image, border, around(i));
  out[3 * i + 2] = read_imagei(image, none, around(i));
}

kernel void saturate(write_only image2d_t chars, write_only image2d_t ushorts) {
  int i = get_global_id(0);
  if (i < 63) {
    write_imagei(chars, around(i), (int4)(i, -i, i * 7, i * -7));
    write_imageui(ushorts, around(i), (uint4)(i, i << 11, i << 25, ~i));
  }
}

kernel void depths(global float *out, read_only image2d_depth_t from, write_only image2d_array_depth_t to) {
  int i = get_global_id(0);
  out[i] = read_imagef(from, sampler11, around(i)) + get_image_array_size(to);
  write_imagef(to, (int4)(i % 8, i / 8 % 4, i / 32, 0), out[i]);
}

uint4 corner(read_only image2d_t image, int x) { return read_imageui(image, sampler10, (int2)(x, 99)); }

kernel void measure(global uint4 *out, read_only image2d_t image, sampler_t sampler) {
  out[get_global_id(0)] += read_imageui(image, sampler, (int2)(-1, 0)) + get_image_width(image) + get_image_channel_order(image);
}

uint4 corner_of_either(int which, read_only image2d_t a, read_only image2d_t b, int x)
#ifdef CHOOSE
    ; // in choice.ll
#else
{ return which ? corner(a, x) : corner(b, x); }
#endif

kernel void choose(global uint4 *out, read_only image2d_t a, read_only image2d_t b) {
  int i = get_global_id(0);
  out[i] = corner_of_either(i % 3, a, b, i);
  if (i % 3)
    measure(out, a, sampler10);
  else
    measure(out, b, sampler11);
}

float4 either(bool first, read_only image2d_t image, sampler_t a, sampler_t b, int2 at) {
#ifdef CHOOSE // which neither older compilers nor OpenCL's SPIR-V allow
  return read_imagef(image, first ? a : b, at);
#else
  return first ? read_imagef(image, a, at) : read_imagef(image, b, at);
#endif
}

kernel void choose_sampler(global float2 *out, read_only image2d_t image, sampler_t passed) {
  int i = get_global_id(0);
  out[i] = (float2)(either(i & 1, image, sampler10, sampler11, around(i)).x, either(i & 2, image, sampler10, passed, around(i)).x);
}

kernel void exchange(read_write image1d_t image) {
  int i = get_global_id(0);
  write_imagef(image, i, read_imagef(image, i) * 3);
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  float4 other = read_imagef(image, i ^ 63);
  work_group_barrier(CLK_IMAGE_MEM_FENCE);
  write_imagef(image, i, other + 1);
}

kernel void any_format(global float4 *out, read_only image2d_t image) {
  int i = get_global_id(0), type = get_image_channel_data_type(image);
  out[i] = type == CLK_FLOAT          ? read_imagef(image, sampler10, around(i))
           : type == CLK_SIGNED_INT16 ? convert_float4(read_imagei(image, sampler10, around(i)))
                                      : convert_float4(read_imageui(image, sampler10, around(i)));
}
