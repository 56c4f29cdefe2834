// What real kernels use, so that a set-up which passes here builds those too.
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

typedef struct { float3 tint; uchar mode; double gain; } Settings;
float4 shade(float4 pixel, Settings settings); // from another file

constant float3 weights[2] = {(float3)(0.2126f, 0.7152f, 0.0722f), (float3)(1e-40f, INFINITY, __builtin_nanf(""))};

kernel void filter(global uchar4 *pixels, constant float *curve, global half *halves, Settings settings, int width) {
  int i = get_global_id(0);
  float4 pixel = convert_float4(pixels[i % width]) / 255.0f;
  for (int step = 0; step < width; step++)
    pixel = shade(pixel + curve[step], settings) * dot(pixel.xyz, weights[step & 1]);
  vstore_half4(pixel, i, halves);
  pixels[i] = convert_uchar4_sat_rte(pixel * 255);
}

kernel void count(global const uint *values, global uint *counts, local uint *partial) {
  local uint total;
  size_t i = get_local_id(0);
  partial[i] = popcount(rotate(values[get_global_id(0)], 7u));
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&total, partial[get_local_size(0) - 1 - i]);
  uint most = work_group_reduce_max(sub_group_reduce_add(partial[i]));
  if (atomic_inc(counts) == 0)
    printf("%u of %u, %.1f%%\n", most, total, 100.0f * most / total);
}

#ifdef __IMAGE_SUPPORT__
kernel void enlarge(read_only image2d_t from, write_only image2d_t to) {
  const sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, read_imagef(from, linear, convert_float2(at) / 2));
}
#endif
