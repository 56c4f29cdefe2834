// build: -march=sm_80
// build: --target=spirv64 -o k.spv && -march=sm_80 k.spv
// run: 2 -> 7 8 9
// A float3 takes 16 bytes, in a table too.
constant float3 axes[3] = {(float3)(1, 2, 3), (float3)(4, 5, 6), (float3)(7, 8, 9)};
kernel void k(global const uint *in, global uint *out) {
  float3 v = axes[in[0]];
  out[0] = v.x; out[1] = v.y; out[2] = v.z;
}
