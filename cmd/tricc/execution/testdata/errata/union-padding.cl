// build: -mcpu=gfx942
// build: -march=sm_80
// run: 0x04030201 0x08070605 -> 4
union U { struct { char c; long l; } s; uchar b[16]; };
int f(union U u) { return u.b[3]; }
kernel void k(global union U *in, global int *out) { *out = f(*in); }
