// build: -mcpu=gfx942
// run: 0xfffdfffe -> 0xffff
kernel void k(global short2 *in, global short2 *out) { *out = max((short2)(-1, 0), in[get_global_id(0)]); }
