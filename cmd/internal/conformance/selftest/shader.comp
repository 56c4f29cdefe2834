#version 450
layout(local_size_x = 64) in;
layout(push_constant) uniform Parameters { uint factor; float scale; };
layout(binding = 0) readonly buffer Words { uint words[]; };
layout(binding = 1) buffer Results { uint sum; uint results[]; };
shared uint tile[64];

void main() {
  uint i = gl_GlobalInvocationID.x, l = gl_LocalInvocationID.x;
  tile[l] = words[i] * factor;
  barrier();
  uint mirrored = tile[63 - l];
  results[i] = mirrored ^ floatBitsToUint(float(mirrored >> 12) * scale);
  atomicAdd(sum, mirrored);
}
