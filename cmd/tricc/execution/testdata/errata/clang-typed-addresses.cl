// releases: 15
// build: --target=spirv64-unknown-vulkan1.3
// run: 4 1 2 3 -> 4 3
kernel void k(global int *in, global int *out) {
  out[0] = atomic_inc(in);
  out[1] = vload4(0, in).w;
}
