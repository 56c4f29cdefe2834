#version 450
layout(local_size_x_id = 0) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform P { float scale; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  c[i] = a[i] + scale * b[i];
}
