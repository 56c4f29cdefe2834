// These two have the names and the bodies of those that clang offers with the SDK's headers.
// build: -march=sm_80
// run: 5 0x80000000 -> 0x80000001 7
// shows: atom[.\w]*\.sys[.\w]*\.max\.u32
static __device__ unsigned __uAtomicMax_system(unsigned *p, unsigned x) { return __nvvm_atom_sys_max_gen_ui(p, x); }
static __device__ unsigned __uAtomicMin_block(unsigned *p, unsigned x) { return __nvvm_atom_cta_min_gen_ui(p, x); }
extern "C" __global__ void k(unsigned *in, unsigned *out) {
  __uAtomicMax_system(in, 0x80000001);
  __uAtomicMin_block(in + 1, 7);
  out[0] = in[0], out[1] = in[1];
}
