// After a barrier that may be skipped, PoCL would have every work-item take the arm that the first one takes.
// build: --target=spirv64
// build: --target=spirv64 -o k.spv && -mcpu=gfx942 k.spv
// releases: 22
// items: 4
// run: 1 10 20 30 40 -> _ 10 20 30
// run: 3 10 20 30 40 -> _ _ _ 10
// run: 0 10 20 30 40 -> 10 20 30 40
kernel void k(global uint *in, global uint *out) {
  local uint before[4], after[4];
  uint t = get_local_id(0), steps = in[0];
  bool moved = true;
  before[t] = after[t] = in[1 + t];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (uint i = 0; i < steps; i++) {
    moved = t > i;
    if (moved) after[t] = before[t - 1];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i == steps - 1) break;
    if (moved) before[t] = after[t];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (moved) out[t] = after[t];
}
