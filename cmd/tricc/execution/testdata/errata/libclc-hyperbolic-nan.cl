// build: -march=sm_80
// run: nan 1.0 -> nan nan 1.1752012 1.5430807
kernel void k(global float *in, global float *out) {
  for (int i = 0; i < 2; i++) {
    out[2 * i] = sinh((double)in[i]);
    out[2 * i + 1] = cosh((double)in[i]);
  }
}
