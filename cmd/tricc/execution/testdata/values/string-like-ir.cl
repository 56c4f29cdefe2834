// A string that reads like IR keeps its bytes.
// build: -mcpu=gfx942
// build: -mcpu=gfx942 -O0 -g
// build: -march=sm_80
// build: --target=spirv64
// run: 10 -> 101 40 51 41 70
// run: 14 -> 32 103 108 111 70
// run: 24 -> 32 33 100 98 70
// run: 29 -> 32 33 49 50 70
// run: 65 -> 114 118 46 120 70
constant char text[] = "x addrspace(3) global y, !dbg !12 = fcmp  alias @llvm.memcpy !spirv.x";
kernel void k(global int *in, global int *out) {
  for (int i = 0; i < 4; i++) out[i] = text[in[0] + i];
  out[4] = sizeof text;
}
