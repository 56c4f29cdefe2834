// build: -march=sm_80 -cl-std=CL3.0
// build: -march=sm_80 -cl-std=CL3.0 -O0
// run: 1 5 -> 6 7 10 12 60 22 30 5 3 42
constant int targets[2] = {50, 60};
constant struct { uchar3 pair[2]; constant int *pointer; union { short3 v[2]; int i; } either; } records[2] = {
  {{(uchar3)(1), (uchar3)(2)}, &targets[0], {{(short3)(3), (short3)(4)}}},
  {{(uchar3)(4, 5, 6), (uchar3)(7, 8, 9)}, &targets[1], {{(short3)(10, 0, 0), (short3)(0, 11, 12)}}},
};
global double3 mutable[2] = {(double3)(17, 18, 19), (double3)(20, 21, 22)};
constant int3 alone = (int3)(40, 41, 42);

kernel void k(global const uint *in, global uint *out) {
  uint i = in[0];
  out[0] = records[i].pair[0].z, out[1] = records[i].pair[i].x;
  out[2] = records[i].either.v[0].x, out[3] = records[i].either.v[i].z, out[4] = *records[i].pointer;
  mutable[i - 1] = 0;
  out[5] = mutable[i].z;
  long3 copied[2] = {(long3)(27, 28, 29), (long3)(30, 31, 32)};
  out[6] = copied[i].x;

  // A store of a float3 has 16 bytes.
  local volatile float3 vector;
  local volatile uint neighbour;
  neighbour = in[1], vector = (float3)(1, 2, 3);
  out[7] = neighbour, out[8] = vector.z, out[9] = (*(constant volatile int3 *)&alone).z;
}
