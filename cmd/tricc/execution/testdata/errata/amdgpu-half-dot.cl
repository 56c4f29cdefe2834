// releases: 19 22 23
// build: -mcpu=gfx942 -ffp-contract=fast
// avoids: v_dot2
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
kernel void k(global uint *in, global float *out) {
  global uint *p = in + 5 * get_global_id(0);
  half2 a = as_half2(p[0]), b = as_half2(p[1]);
  uint i = p[3], j = p[4];
  out[get_global_id(0)] = (float)a[i] * (float)b[i] + ((float)a[j] * (float)b[j] + as_float(p[2]));
}
