#version 450
#define GROUP 256
layout(local_size_x = GROUP) in;
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
layout(push_constant) uniform P { uint n; };
shared float partial[GROUP];

void main() {
  uint own = gl_LocalInvocationID.x;
  float sum = 0;
  for (uint i = gl_GlobalInvocationID.x; i < n; i += gl_NumWorkGroups.x * GROUP)
    sum += values[i];
  partial[own] = sum;
  for (uint step = GROUP / 2; step > 0; step /= 2) {
    barrier();
    if (own < step)
      partial[own] += partial[own + step];
  }
  if (own == 0)
    sums[gl_WorkGroupID.x] = partial[0];
}
