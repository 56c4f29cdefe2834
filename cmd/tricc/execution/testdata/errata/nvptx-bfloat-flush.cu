// build: -march=sm_90 -fgpu-flush-denormals-to-zero
// releases: 19 22 23
// run: 0x40403f80 -> 0x4040bf80
extern "C" __global__ void k(const __bf16 *in, __bf16 *out) { out[0] = in[0] < in[1] ? -in[0] : in[1], out[1] = in[0] * in[1]; }
