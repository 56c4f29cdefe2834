// OpenCL C 1.2 calls C, whose plain pointers may lead anywhere.
// build: --target=amdgcn -r $source -o libt.bc && -mcpu=gfx942 -x cl $source -L. -lt
// build: --target=nvptx64 -r $source -o libt.bc && -march=sm_80 -x cl $source -L. -lt
// releases: 22
// run: 1 2 -> 2 6 10 2
#ifdef __OPENCL_C_VERSION__
int ofGlobal(global int *), ofPrivate(int *), ofLocal(local int *);
global int *after(global int *);
kernel void k(global int *in, global int *out) {
  local int shared;
  int own = in[0] + 4;
  shared = own + 4;
  out[0] = ofGlobal(in), out[1] = ofPrivate(&own), out[2] = ofLocal(&shared), out[3] = *after(in);
}
#else
int ofGlobal(int *p) { return *p + 1; }
int ofPrivate(int *p) { return *p + 1; }
int ofLocal(int *p) { return *p + 1; }
int *after(int *p) { return p + 1; }
#endif
