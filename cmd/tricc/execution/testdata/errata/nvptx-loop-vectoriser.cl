// build: -march=sm_80 --no-cure=libclc-denormal-power
// releases: 23
// seconds: 10
// run: 2.0 3.0 0.5 0 3 2 -2 -> 8.0 9.0 4.0 _
// The chain is libclc's own pown, which the supplement would replace.
kernel void k(global const float3 *in, global float3 *out) { *out = pown(in[0], as_int3(in[1])); }
