// Each array is filled before any is read, so that an overlap shows.
kernel void mix(global int *out, local int *first, local int4 *second) {
  local int own[64];
  int i = get_local_id(0);
  own[i] = i, first[i] = 100 * i, second[i] = 10000 * i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = own[63 - i] + first[63 - i] + second[63 - i].w;
}

kernel void reverse(global int *out, local int *tile) {
  int i = get_local_id(0);
  tile[i] = i;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = tile[63 - i];
}

kernel void calls_kernel(global int *out) {
  local int own[64];
  reverse(out, own);
  out[get_global_id(0)] += 100 * own[get_local_id(0)];
}
