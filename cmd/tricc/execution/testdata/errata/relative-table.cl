// build: -march=sm_80
// build: -mcpu=gfx942
// run: 0 -> 20
// run: 1 -> 10
static constant int values[2] = {10, 20};
static constant int *constant entries[2] = {values + 1, values};
kernel void k(global const uint *in, global int *out) { *out = *entries[in[get_global_id(0)] & 1]; }
