// A first module without pointers would make those of the others opaque, which the translator cannot take.
// releases: 15
// build: --target=spirv64 -DA -S -emit-llvm $source -o a.ll && --target=spirv64 --spirv-route=translator a.ll $source
// run: 4 1 2 3 -> 5 3
int next(int x);
#ifdef A
int next(int x) { return x + 1; }
#else
kernel void k(global int *in, global int *out) {
  out[0] = next(atomic_inc(in));
  out[1] = vload4(0, in).w;
}
#endif
