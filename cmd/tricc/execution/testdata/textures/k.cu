// Textures and surfaces, as CUDA or HIP. A texel tells its own place; textures_test.go has their sizes.
#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define API(name) hip##name
#else
#define API(name) cuda##name
#endif
typedef API(TextureObject_t) Texture;
typedef API(SurfaceObject_t) Surface;

#define KERNEL extern "C" __global__ void
#define THREAD(results) int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % 7, y = i % 5, z = i % 3; out += i * results

KERNEL fetches(float *out, Texture bytes, Texture line, Texture plane, Texture volume, Texture lines, Texture planes) {
  THREAD(13);
  uchar4 four = tex1Dfetch<uchar4>(bytes, i);
  *out++ = four.x, *out++ = four.w;
  *out++ = tex1D<float>(line, (i % 32 + 2) / 32.0f - 1);
  short2 two;
  tex2D(&two, plane, x - 1 + 0.999f, y + 0.001f);
  *out++ = two.x, *out++ = two.y;
  *out++ = tex3D<unsigned>(volume, (x + 0.5f) / 7, (y + 0.999f) / 5, (z + 0.25f) / 3);
  *out++ = tex1DLayered<float2>(lines, x + 0.5f, z).y;
  *out++ = tex2DLayered<float>(planes, (i % 4 + 0.5f) / 4, (z + 0.5f) / 4, i % 11);
  short4 corners = tex2Dgather<short4>(plane, z + 1.25f, i % 4 + 0.75f, i % 2);
  *out++ = corners.x, *out++ = corners.y, *out++ = corners.z, *out++ = corners.w;
  *out++ = tex1Dfetch<uchar4>(bytes, 1000 + i).y;
}

KERNEL cubes(float *out, const float4 *directions, Texture planes) {
  THREAD(2);
  float4 v = directions[i];
  *out++ = texCubemap<float>(planes, v.x, v.y, v.z);
  *out++ = texCubemapLayered<float>(planes, v.x, v.y, v.z, 1);
}

#ifndef __gfx90a__
KERNEL mipmaps(float *out, Texture planes, Texture volume) {
  THREAD(5);
  float step = (1 << z) / 4.0f;
  *out++ = tex2DLayeredLod<float>(planes, 0.1f, 0.1f, x, z);
  *out++ = tex2DLayeredGrad<float>(planes, 0.1f, 0.1f, x, make_float2(0.01f, 0), make_float2(0, step));
  *out++ = texCubemapGrad<float>(planes, 2, 1.9f, 1.9f, make_float4(0, 4 * step, 0, 0), make_float4(0, 0, 0.01f, 0));
  *out++ = tex3DLod<float>(volume, 0.1f, 0.1f, 0.1f, z);
  *out++ = tex3DGrad<float>(volume, 0.1f, 0.1f, 0.1f, make_float4(0, 0, step, 0), make_float4(0.01f, 0, 0, 0));
}
#endif

texture<float, 2, API(ReadModeElementType)> bound_plane;
texture<uchar2, 1, API(ReadModeNormalizedFloat)> bound_bytes;

KERNEL references(float *out, Texture, Texture) {
  THREAD(2);
  *out++ = tex2D(bound_plane, x, y);
  *out++ = rintf(255 * tex1Dfetch(bound_bytes, i).y);
}

// Each pixel is replaced by its complement, whatever its channels.
KERNEL surfaces(Surface bytes, Surface packed, Surface halves, Surface wide, Surface shorts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned char byte;
  surf1Dread(&byte, bytes, i);
  surf1Dwrite((unsigned char)~byte, bytes, i);
  unsigned word;
  surf2Dread(&word, packed, 4 * (i % 16), i / 16);
  surf2Dwrite(~word, packed, 4 * (i % 16), i / 16);
  ushort4 h;
  surf3Dread(&h, halves, 8 * (i % 8), i / 8 % 4, i / 32);
  surf3Dwrite(make_ushort4(~h.x, ~h.y, ~h.z, ~h.w), halves, 8 * (i % 8), i / 8 % 4, i / 32);
  int4 w;
  surf2DLayeredread(&w, wide, 16 * (i % 8), i / 8 % 4, i / 32);
  surf2DLayeredwrite(make_int4(~w.x, ~w.y, ~w.z, ~w.w), wide, 16 * (i % 8), i / 8 % 4, i / 32);
  short s;
  surf1DLayeredread(&s, shorts, 2 * (i % 32), i / 32);
  surf1DLayeredwrite((short)~s, shorts, 2 * (i % 32), i / 32);
}

KERNEL edges(float *out, Surface plane, int beyond) {
  THREAD(3);
  *out++ = surf2Dread<float>(plane, 4 * (x - 1), y + 1, API(BoundaryModeZero));
  *out++ = surf2Dread<float>(plane, 4 * (x - 1), y + 1, API(BoundaryModeClamp));
  *out++ = surf2Dread<float>(plane, 4 * x, y + beyond, API(BoundaryModeTrap));
}

#if defined(__NVPTX__) && !defined(__HIPCC__)
surface<void, 2> bound_surface;
KERNEL surface_reference(Surface) { surf2Dwrite(1 + surf2Dread<float>(bound_surface, 4 * threadIdx.x, blockIdx.x), bound_surface, 4 * threadIdx.x, blockIdx.x); }
#endif
