// releases: 22 23
// build: -mcpu=gfx942 --rocm-path=$tools/rocm
// build: -mcpu=gfx942 --rocm-path=$tools/rocm-7/usr -cl-std=CL2.0
// run: 1.0 2.0 0x40401800 -> 0x40003c00 0xaaaa4201 0x40003c00 0xaaaa4201 0x40003c00 0xaaaa4200 0x40003c00 0xaaaa4201 0x40003c00 0xaaaa4200 0x55554200 0x55554201
kernel void k(global float3 *in, global uint *out) {
  global half *h = (global half *)out;
  vstorea_half3(*in, 0, h);
  vstorea_half3_rte(convert_double3(*in), 1, h);
  vstorea_half3_rtz(*in, 2, h);
  vstorea_half3_rtp(*in, 3, h);
  vstorea_half3_rtn(convert_double3(*in), 4, h);

  local uint2 shared;
  uint2 own = shared = 0x55555555;
  vstorea_half3_rtz(*in, 0, (local half *)&shared);
  vstorea_half3(convert_double3(*in), 0, (private half *)&own);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[10] = shared.y, out[11] = own.y;
}
