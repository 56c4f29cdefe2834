kernel void load_halves(const global half *in, global float *out) { out[get_global_id(0)] = vload_half(get_global_id(0), in); }

#define STORE_HALVES(T)                                               \
  kernel void store_halves_##T(const global T *in, global half *out) { \
    size_t i = get_global_id(0);                                      \
    vstore_half(in[i], 4 * i, out);                                   \
    vstore_half_rtz(in[i], 4 * i + 1, out);                           \
    vstore_half_rtp(in[i], 4 * i + 2, out);                           \
    vstore_half_rtn(in[i], 4 * i + 3, out);                           \
  }

#define GEOMETRY(T)                                                                            \
  kernel void geometry_##T(const global T##4 *in, global T *lengths, global T##4 *directions) { \
    size_t i = get_global_id(0);                                                               \
    lengths[i] = length(in[i]);                                                                \
    directions[i] = normalize(in[i]);                                                          \
  }

STORE_HALVES(float) GEOMETRY(float)
#ifndef ONLY_WORDS
STORE_HALVES(double) GEOMETRY(double)
#endif

kernel void collect(const global int *in, global int4 *out) {
  int x = in[get_local_linear_id()];
  out[get_local_linear_id()] = (int4)(work_group_reduce_add(x), work_group_scan_inclusive_add(x), work_group_scan_exclusive_min(x),
                                      work_group_broadcast(x, get_local_size(0) - 1, get_local_size(1) / 2, 0));
}

// Two buffers take turns, so that the events have to be kept.
kernel void stream(const global int *in, global int *out, int rounds) {
  local int tiles[2][7];
  event_t events[2];
  events[0] = async_work_group_copy(tiles[0], in, 7, 0);
  int sum = 0;
  for (int i = 0; i < rounds; i++) {
    events[~i & 1] = async_work_group_strided_copy(tiles[~i & 1], in + i + 1, 7, 2, 0);
    wait_group_events(1, &events[i & 1]);
    sum += tiles[i & 1][get_local_id(0) % 7];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  wait_group_events(1, &events[rounds & 1]);
  out[get_local_id(0)] = sum;
}

// No result is checked here: these are the functions that most tempt a library to use a wider type.
kernel void words(global int4 *i, global uint4 *u, global float4 *f) {
  i[0] = mul_hi(i[1], i[2]) + mad_sat(i[3], i[4], i[5]) + hadd(i[6], i[7]) + convert_int4_sat_rte(f[1]);
  u[0] = mad_hi(u[1], u[2], u[3]) + mad_sat(u[4], u[5], u[6]) + convert_uint4(convert_uchar4_sat(i[8]));
  f[0] = convert_float4_rtp(u[7]) + convert_float4_rtn(i[9]) + smoothstep(f[2], f[3], f[4]) + degrees(f[5]);
}
