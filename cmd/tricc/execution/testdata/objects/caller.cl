uint heavy(global const uint *in, uint i);
extern constant uint primes[4];

// Few registers and no stack of its own.
kernel void k(global uint *out, global const uint *in) {
  uint i = __builtin_amdgcn_workgroup_id_x() * 64 + __builtin_amdgcn_workitem_id_x();
  out[i] = heavy(in, i) + primes[i % 4];
}
