// build: -march=sm_80
// run: 5 3 -> 9
// shows: \.version 7\.3
__attribute__((device_kernel)) void k(const int *in, int *out) {
  int *squares = __builtin_alloca(in[0] * sizeof(int));
  for (int i = 0; i < in[0]; i++) squares[i] = i * i;
  out[0] = squares[in[1]];
}
