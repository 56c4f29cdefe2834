// build: -march=sm_80
// build: -march=sm_80 -O0
// run: 0x02010305 -> 0x02040704 0x04060a01
struct Pair { char2 lanes; };
__attribute__((noinline)) char2 turn(char2 a) { return a.yx + (char2)(1, 2); }
__attribute__((noinline)) struct Pair twice(struct Pair p) { return (struct Pair){p.lanes.yx * (char)2}; }
kernel void k(global const char2 *in, global char2 *out) {
  out[0] = turn(in[0]), out[1] = twice((struct Pair){in[1]}).lanes;
  out[2] = (char2)(1, 10), out[3] = add_sat(in[0], (char2)(1));
}
