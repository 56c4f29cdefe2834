// One function that is not inlined serves kernels of different sizes.
__attribute__((noinline)) uint describe(uint dimension, uint what) {
  switch (what) {
  case 0: return get_local_size(dimension);
  case 1: return get_global_size(dimension);
  case 2: return get_global_id(dimension);
  default: return get_work_dim();
  }
}

#define BODY {                                                                    \
    for (uint i = 0; i < 16; i++)                                                 \
      out[16 * get_global_linear_id() + i] = describe(i / 4, i % 4);              \
  }

kernel void chosen(global uint *out) BODY
__attribute__((reqd_work_group_size(4, 2, 1))) kernel void flat(global uint *out) BODY
__attribute__((reqd_work_group_size(2, 3, 2))) kernel void deep(global uint *out) BODY
