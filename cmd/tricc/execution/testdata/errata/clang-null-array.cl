// build: -mcpu=gfx942 -cl-std=CL2.0
// build: -mcpu=gfx942 -cl-std=CL2.0 -O0
// build: -mcpu=gfx942 -cl-std=CL2.0 -c -o k.o && -mcpu=gfx942 k.o
// releases: 22 23
// run: 0 1 -> 1 1 1 1 1 1 1 1
typedef struct { int n; local int *p[2]; } L;
typedef struct { int n; private int *p[2]; } P;
typedef struct { int n; local int *p[2]; private int *q; } Both;
global Both unset, partly[20] = {{1}};
local int *global plain[3][2];
kernel void k(global uint *in, global uint *out) {
  uint i = in[1];
  L l = {in[0]}, many[20] = {{1}};
  P p = {in[0]};
  Both filled[3] = {{in[0]}};
  local int *rows[3][2] = {{0}};
  out[0] = !l.p[i], out[1] = !p.p[i], out[2] = !many[i].p[i], out[3] = !filled[i].p[i], out[4] = !rows[i][i];
  out[5] = !unset.p[i], out[6] = !partly[i].p[0], out[7] = !plain[i][i];
}
