// build: --target=spirv64 -cl-std=CL2.0 -O0
// build: --target=spirv64 -cl-std=CL3.0 -O0 -o k.spv && -march=sm_80 k.spv
// releases: 22
// run: 5 7 -> 12 14 9 5
#if defined(__opencl_c_device_enqueue) && __OPENCL_C_VERSION__ == 300
#error no target has that
#endif
int (^const twice)(int) = ^(int v) { return 2 * v; };

int nested(int x) {
  int (^one)(void) = ^{ return 1; };
  int *p = &x;
  int (^outer)(int) = ^(int v) {
    int (^inner)(void) = ^{ return *p + v; };
    return inner();
  };
  return outer(3) + one();
}

kernel void k(global const int *in, global int *out) {
  int bias = in[0];
  int (^shift)(int) = ^(int v) { return v + bias; };
  out[0] = shift(in[1]), out[1] = twice(in[1]), out[2] = nested(in[0]), out[3] = ^{ return bias; }();
}
