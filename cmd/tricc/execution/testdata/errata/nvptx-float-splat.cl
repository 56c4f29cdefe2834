// build: -march=sm_80
// releases: 22 23
// run: 1 -> 4.0 6.0 8.0
constant float3 table[2] = {(float3)(1, 2, 3), (float3)(4)};
constant struct { char c; double2 pair; } records[2] = {{1, (double2)(5)}, {2, (double2)(6)}};
kernel void k(global const uint *in, global float *out) {
  float4 copied[2] = {(float4)(7), (float4)(8)};
  out[0] = table[in[0]].z, out[1] = records[in[0]].pair.y, out[2] = copied[in[0]].w;
}
