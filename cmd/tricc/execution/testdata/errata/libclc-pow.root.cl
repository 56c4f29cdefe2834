// build: -march=sm_80 -cl-std=CL3.0
// releases: 22
// run: 0 -> nan nan
kernel void k(global float *in, global float2 *out) {
  out[get_global_id(0)] = convert_float2(rootn((double2)-2.5, 0));
}
