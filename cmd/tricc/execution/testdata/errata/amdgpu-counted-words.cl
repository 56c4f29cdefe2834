// build: -mcpu=gfx803
// avoids: v_add_u32_e32 v\d+, vcc, 32,
kernel void k(global double *in, global uint *out) { out[0] = clz(as_ulong(in[0] * 3.0)); }
