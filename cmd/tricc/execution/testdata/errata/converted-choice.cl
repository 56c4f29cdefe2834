// build: -march=sm_80
// build: -mcpu=gfx942
// build: --target=spirv64 -o k.spv && -march=sm_80 k.spv
// run: 0x80000000 0x80000000 0 0 -> 0 0x80000000 0 0x80000000
// run: -1.0 2.0 0 0 -> 0 0 0 0x40000000
kernel void k(global float4 *in, global double *out) {
  float4 a = *in;
  out[0] = a.x < 0.0f ? 0.0 : a.x;
  out[1] = a.y >= 0.0f ? a.y : 0.0f;
}
