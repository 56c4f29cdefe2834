// build: -march=sm_80
// releases: 15 19 22 23
// run: 0 -> 8
// run: 1 -> 12
// shows: \.version 7\.1
constant int a[2] = {7, 8}; constant int b[2] = {9, 10};
struct __attribute__((packed)) E { char tag; constant int *p; };
constant struct E table[2] = {{1, a}, {2, b + 1}};
kernel void k(global const int *in, global int *out) { out[0] = *table[in[0] & 1].p + table[in[0] & 1].tag; }
