// build: -mcpu=gfx942 -cl-std=CL3.0
// build: --target=spirv64 -cl-std=CL3.0 -o k.spv && -march=sm_80 k.spv
// releases: 22
// items: 64
// run: 0 -> 0x49249249 0x92492492 -63.0
uint intel_sub_group_ballot(bool);
__attribute__((overloadable)) float atom_min(volatile global float *, float);

kernel void k(global int *in, global uint *out) {
  int i = get_local_id(0);
  uint votes = intel_sub_group_ballot(i % 3 == 0);
  if (i % 32 == 0)
    out[i / 32] = votes;
  atom_min((global float *)out + 2, -i);
}
