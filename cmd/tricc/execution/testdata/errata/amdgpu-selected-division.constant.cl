// build: -mcpu=gfx942 -O0
// releases: 22 23
// run: 0xff00fe -> 2
kernel void k(global const uint *in, global uint *out) { *out = (in[get_global_id(0)] & 0xffffff) % 3; }
