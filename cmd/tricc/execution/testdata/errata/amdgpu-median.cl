// build: -mcpu=gfx942
// run: -7.0 nan -7.0 nan -> -2.5 -7.0
// run: -7.0 -3.0 -7.0 -3.0 -> -3.0 -3.0
// run: nan -7.0 nan -7.0 -> -2.5 -2.5
kernel void k(global const float4 *in, global float2 *out) {
  float4 v = in[get_global_id(0)];
  out->x = __builtin_fmaxf(__builtin_fminf(v.x, -2.5f), __builtin_fminf(__builtin_fmaxf(v.x, -2.5f), v.y));
  out->y = __builtin_fminf(__builtin_fmaxf(v.z, -2.5f), __builtin_fmaxf(__builtin_fminf(v.z, -2.5f), v.w));
}
