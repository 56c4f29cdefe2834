// build: -march=sm_80
// build: -march=sm_50 -O0
// releases: 15 22 23
// run: 0 -> 3
// run: 1 1 -> 4
// run: 2 1 1 -> 3
struct State { constant struct State *next[2]; int v; };
constant struct State states[2] = { { { &states[0], &states[1] }, 3 }, { { &states[1], &states[0] }, 4 } };
kernel void k(global const int *in, global int *out) { constant struct State *s = states; for (int i = 0; i < in[0]; i++) s = s->next[in[i + 1] & 1]; out[0] = s->v; }
