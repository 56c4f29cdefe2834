// Each ballot is of the work-items that come to it, however alike two are.
// build: -mcpu=gfx90a -cl-std=CL3.0
// releases: 15
// items: 4
// run: 1 0 1 1 -> 0x43 0x41 0x43 0x43
kernel void k(global uint *in, global uint *out) {
  uint i = get_local_id(0), all = popcount(sub_group_ballot(1).x), some;
  if (in[i])
    some = popcount(sub_group_ballot(1).x);
  else
    some = popcount(sub_group_ballot(1).x);
  out[i] = all << 4 | some;
}
