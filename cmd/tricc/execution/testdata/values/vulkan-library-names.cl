// Clang's optimiser names values in a linked function, and would give several the same name.
// build: --target=spirv64-unknown-vulkan1.3 -O3
// releases: 22
// run: 2.0 3.0 4.0 -> 10.0 14.0
kernel void k(global const float *in, global float *out) {
  out[0] = fma(in[0], in[1], in[2]);
  out[1] = fma(in[1], in[2], in[0]);
}
