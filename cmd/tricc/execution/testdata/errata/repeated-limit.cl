// build: -mcpu=gfx942
// build: -march=sm_80
// build: --target=spirv64 -o k.spv && -march=sm_80 -O0 k.spv
// releases: 19 22 23
// run: nan nan nan nan nan 7.0 -> 255.0 0.0 1.0 2.0 3.0 3.0
// PoCL has the fault in its own optimiser, so the SPIR-V runs by way of PTX.
float capped(float x) { return x > 2 ? 2 : x; }
kernel void k(global float *in, global float *out) {
  float x = in[0], y = in[1], z = in[2], w = capped(in[3]);
  x = x > 255.f ? 255.f : x;
  out[0] = x < 255.f ? x : 255.f;
  y = y < 0.f ? 0.f : y;
  out[1] = y > 0.f ? y : 0.f;
  if (z < 1.f) z = 1.f;
  if (!(z >= 1.f)) z = 1.f;
  out[2] = z;
  out[3] = 2 > w ? w : 2;
  float2 v = vload2(2, in);
  v = v > 3.f ? 3.f : v;
  vstore2(v < 3.f ? v : 3.f, 2, out);
}
