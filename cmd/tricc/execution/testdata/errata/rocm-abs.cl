// build: -mcpu=gfx90a --rocm-path=/usr
// releases: 19 23
// run: 0x80000000 -> 0
kernel void k(global const int *in, global int *out) { *out = (int)abs(in[get_global_id(0)]) > 54; }
