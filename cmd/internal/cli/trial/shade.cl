typedef struct { float3 tint; uchar mode; double gain; } Settings;

float4 shade(float4 pixel, Settings settings) {
  switch (settings.mode) {
  case 0: return (float4)(pown(pixel.xyz, (int3)(3)) * settings.tint, fmod(pixel.w, 0.1f));
  case 1: return clamp(sin(pixel) + log(pixel), 0.0f, 1.0f);
  case 2: return pow(pixel.x, 2.2f) / sqrt(pixel);
  }
  return exp(settings.gain * 0.1) * pixel.x;
}
