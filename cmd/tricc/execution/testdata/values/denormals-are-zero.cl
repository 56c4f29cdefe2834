// build: -cl-denorms-are-zero -march=sm_80
// build: -cl-denorms-are-zero -o k.spv && -march=sm_80 k.spv
// build: -o k.spv && -cl-denorms-are-zero -march=sm_80 k.spv
// build: -cl-denorms-are-zero -c -o a.spv && -march=sm_80 -c a.spv -o a.o && -march=sm_80 a.o
// build: -cl-denorms-are-zero --target=spir64 -c -o a.bc && --target=spirv64 a.bc -o k.spv && -march=sm_80 k.spv
// run: 0x00C00000 0x80800000 -> 0
// run: 1.5 2.0 -> 3.5
kernel void k(global const float *in, global float *out) { out[get_global_id(0)] = in[0] + in[1]; }
