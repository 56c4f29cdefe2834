// build: -march=sm_80 -g -O0
// releases: 22
// run: 1 -> 16
// shows: (?s)\.section\s+\.debug_info.*\.b8 5\s+// DW_AT_address_class\s+\.b8 9[^\n]*\s+\.b8 3\s+\.b64 table
// The table moves to global memory, whose class is 5, as a constant pointer may be null.
constant int table[2] = {7, 8};
inline int twice(constant int *x) { return x ? 2 * *x : 0; }
kernel void k(global const int *in, global int *out) { *out = twice(*in < 2 ? table + *in : 0); }
