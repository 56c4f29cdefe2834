// releases: 22
// build: --target=spirv64 --spirv-route=backend
// run: 4 -> 5
kernel void k(global int *in, global int *out) {
  if (*in < 0)
    printf("%d\n", *in);
  *out = *in + 1;
}
