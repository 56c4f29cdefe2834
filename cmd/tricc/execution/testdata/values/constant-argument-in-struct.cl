// build: -march=sm_80 -cl-std=CL2.0
// releases: 19 22 23
// run: 41 1 -> 49
typedef struct { constant int *p; } View;
constant int own[2] = {7, 8};
kernel void k(View in, global int *out) { out[0] = in.p[0] + own[in.p[1]]; }
