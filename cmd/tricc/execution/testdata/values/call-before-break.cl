// A non-uniform function before a break or a return is of those that leave in that round. After the loop, it is of all.
// build: -mcpu=gfx90a -cl-std=CL3.0
// build: -march=sm_80 -cl-std=CL3.0 -c -o k.bc && -march=sm_80 k.bc
// releases: 22
// items: 4
// run: 7 3 7 7 -> 0x3104 0x1114 0x3124 0x3134
uint company(void) { return sub_group_non_uniform_reduce_add(1u); }

uint equals(uint key) {
  for (;;) {
    if (sub_group_broadcast_first(key) == key)
      return company();
  }
}

kernel void k(global uint *in, global uint *out) {
  uint i = get_local_id(0), turn = 0, leaving;
  for (;; turn++)
    if (sub_group_elect()) {
      leaving = sub_group_ballot_bit_count(sub_group_ballot(1));
      break;
    }
  uint all = company();
  out[i] = equals(in[i]) << 12 | leaving << 8 | turn << 4 | all;
}
