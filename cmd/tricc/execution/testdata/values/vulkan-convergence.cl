// Each four results are the work-items that are together somewhere, or what they pass round at a barrier.
// build: --target=spirv64-unknown-vulkan1.3 -cl-std=CL3.0 -O2
// build: --target=spirv32-unknown-vulkan1.1 -cl-std=CL3.0 -O0
// build: --target=spirv64-unknown-vulkan1.3 -cl-std=CL3.0 -O3
// releases: 22
// items: 4
// run: 0 1 2 1 2 -> 1 10 4 10   15 15 15 15   11 11 4 11   0 10 4 10   4 4 2 2   15 10 11 12   11 11 0 11
#define together() sub_group_ballot(1).x

kernel void k(global const uint *in, global uint *out) {
  local uint ring[4];
  uint id = get_local_id(0), mine = in[id], rounds = in[4], x = 0;

  for (uint i = 0; i < 8; i++) // before a break
    if (i == mine) { x = together(); break; }
  out[id] = x;

  for (uint i = 0; i < rounds; i++) // after two loops
    for (uint j = 0; j < rounds; j++)
      if (in[2 * i + j] == mine) goto found;
  out[id] = 99;
found:
  out[4 + id] = together();

  switch (mine) { // in a case that another falls into
  case 0: out[8 + id] = 7;
  case 1: x = together(); break;
  default: x = together();
  }
  out[8 + id] = x;

  x = 0;
  for (uint i = 0; i < rounds; i++) { // after a continue
    if (mine == 0 || in[i + 1] == mine) continue;
    x += together();
  }
  out[12 + id] = x;

  uint n = rounds; // at a barrier in a loop with two ways in
  x = id;
  if (id & 1) goto inside;
  do {
    x += 1;
  inside:
    ring[id] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = ring[(id + 1) % 4];
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (--n);
  out[16 + id] = x;

  n = rounds, x = mine; // at a barrier after an inner loop that starts the outer one
  do {
    do x += in[x & 3] + 1; while (x % 3);
    ring[id] = x;
    barrier(CLK_LOCAL_MEM_FENCE);
    x = ring[(id + 1) % 4] + id;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (--n);
  out[20 + id] = x;

  out[24 + id] = 0;
  if (mine) { // after a branch that some return from
    if (mine == 2) return;
    out[24 + id] = 5;
  }
  out[24 + id] = together();
}
