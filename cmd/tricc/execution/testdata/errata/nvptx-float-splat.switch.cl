// build: -march=sm_80
// releases: 22 23
// run: 1 -> 0x40004000
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
half2 weight(uint i) {
  switch (i) {
  case 0: return 1;
  case 1: return 2;
  case 2: return 5;
  case 3: return 7;
  case 4: return 9;
  }
  return 3;
}
kernel void k(global const uint *in, global half2 *out) { *out = weight(*in); }
