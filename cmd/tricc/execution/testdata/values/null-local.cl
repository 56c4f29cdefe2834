// A null stays null through each conversion, and the first local variable is not null.
// build: -march=sm_50 -cl-std=CL2.0
// build: -march=sm_80 -cl-std=CL2.0 -O0
// build: -march=sm_90 -cl-std=CL2.0
// build: -march=sm_90 -cl-std=CL2.0 -O0
// run: 0 -> 1 1 1 1 1 1
// run: 1 -> 0 0 0 0 0 0
__attribute__((noinline)) int is_null(int *p) { return p == NULL; }
__attribute__((noinline)) int is_null_local(local int *p) { return p == NULL; }
__attribute__((noinline)) int *widen(local int *p) { return p; }
__attribute__((noinline)) local int *narrow(int *p) { return (local int *)p; }
kernel void k(global int *in, global int *out) {
  local int first[2];
  local int *chosen = in[0] ? first : NULL;
  struct { local int *p[2]; } cleared = {{0}};
  cleared.p[1] = first;
  out[0] = is_null_local(chosen);
  out[1] = is_null(widen(chosen));
  out[2] = is_null_local(narrow(in[0] ? (int *)first : NULL));
  out[3] = is_null(widen(narrow(widen(chosen))));
  out[4] = is_null(widen(cleared.p[in[0]]));
  out[5] = is_null(to_local(in[0] ? (int *)first : (int *)out));
}
