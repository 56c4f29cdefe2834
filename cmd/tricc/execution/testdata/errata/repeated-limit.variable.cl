// build: -mcpu=gfx942
// build: -march=sm_80
// releases: 22 23
// run: nan nan nan -> 255.0 7.0 9.0
float capped(float x, float limit) { return x > limit ? limit : x; }
float least(float a, float b) { return a < b ? a : b; }
kernel void k(global float *in, global float *out) {
  float y = in[1], z = in[2], limit = 7;
  out[0] = least(capped(in[0], 255), 255);
  y = y > limit ? limit : y;
  out[1] = y < limit ? y : limit;
  z = 9 < z ? 9 : z;
  out[2] = z < 9 ? z : 9;
}
