// SPIR-V's instructions as calls, under the names of Khronos' translator and DPC++.
// build: -cl-std=CL3.0 --target=spirv64
// build: -cl-std=CL3.0 --target=spir64 -c -emit-llvm -o k.bc && -mcpu=gfx90a k.bc
// build: -cl-std=CL3.0 -march=sm_80
// releases: 22
// items: 4
// run: 5 7 11 13 300.5 -2.5 0x3F818000 0x7F800001 -> 13 11 7 5 0 5 12 23 36 44 255 -3 300.5 0xFF00 1 2 1 0x3F82 0x7FC0 0x3F820000 0x0F0F 0x3F818000
#define SPIRV __attribute__((overloadable))
typedef struct { uint sum, carry; } added;
SPIRV size_t __spirv_BuiltInLocalInvocationId(int), __spirv_WorkgroupSize_x(void);
SPIRV void __spirv_ControlBarrier(int, int, int);
SPIRV uint __spirv_GroupIAdd(int, int, uint);
SPIRV uint __spirv_AtomicIAdd(local uint *, int, int, uint), __spirv_AtomicCompareExchange(local uint *, int, int, int, uint, uint);
SPIRV uchar __spirv_ConvertFToU_Ruchar_sat(float);
SPIRV int __spirv_ConvertFToS_Rint_rtn(float);
SPIRV float __spirv_ocl_fmax(float, float), __spirv_ConvertBF16ToFINTEL(ushort);
SPIRV float4 __spirv_ocl_vloadn_Rfloat4(size_t, global const float *, int);
SPIRV char2 __spirv_IsNan(float2);
SPIRV bool __spirv_Any(char2);
SPIRV ushort __spirv_ConvertFToBF16INTEL(float);
SPIRV float __spirv_RoundFToTF32INTEL(float);
SPIRV uint __spirv_BitwiseFunctionINTEL(uint, uint, uint, uint);
SPIRV added __spirv_IAddCarry(uint, uint);

enum { device = 1, group = 2, exclusive_scan = 2, local_order = 0x110 };

kernel void k(global uint *in, global uint *out) {
  local uint shared[4], total;
  size_t i = __spirv_BuiltInLocalInvocationId(0), size = __spirv_WorkgroupSize_x();
  shared[i] = in[i], total = 0;
  __spirv_ControlBarrier(group, group, local_order);
  out[i] = shared[size - 1 - i];
  out[4 + i] = __spirv_GroupIAdd(group, exclusive_scan, in[i]);
  __spirv_AtomicIAdd(&total, device, 0, in[i]);
  __spirv_ControlBarrier(group, group, local_order);
  if (i != 0)
    return;
  out[8] = __spirv_AtomicCompareExchange(&total, device, 0, 0, 44, 36);
  out[9] = total;
  float4 x = __spirv_ocl_vloadn_Rfloat4(1, (global float *)in, 4);
  out[10] = __spirv_ConvertFToU_Ruchar_sat(x.x);
  out[11] = __spirv_ConvertFToS_Rint_rtn(x.y);
  out[12] = as_uint(__spirv_ocl_fmax(x.y, x.x));
  out[13] = as_ushort(__spirv_IsNan(x.zw));
  out[14] = __spirv_Any(__spirv_IsNan(x.zw));
  added both = __spirv_IAddCarry(-3, in[0]);
  out[15] = both.sum, out[16] = both.carry;
  out[17] = __spirv_ConvertFToBF16INTEL(x.z);
  out[18] = __spirv_ConvertFToBF16INTEL(x.w);
  out[19] = as_uint(__spirv_ConvertBF16ToFINTEL(out[17]));
  out[20] = __spirv_BitwiseFunctionINTEL(0x0F0F, 0x0F00, 0x00FF, 0xAA);
  out[21] = as_uint(__spirv_RoundFToTF32INTEL(as_float(in[6] + 0x1000)));
}
