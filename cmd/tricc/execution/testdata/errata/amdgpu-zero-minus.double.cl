// build: -mcpu=gfx942
// releases: 22 23
// run: 0 0 -> 0 0
kernel void k(global double *in, global double *out) {
  double x = 0.0 - in[get_global_id(0)];
  *out = x > -1.0 ? x : -1.0;
}
