// Sources include this once they see CUDA 11.
// releases: 22
// build: -mcpu=gfx942
// build: -march=sm_80
// run: 0x3f808000 0x3f818000 0x3f808001 0x7f800001 0x01010001 -> 0x3f80 0x3f82 0x3f81 0x7fff 0x4b81 0x3f81 2.015625 1.015625 0x5e01 0xde01
#if CUDART_VERSION >= 11000
#include <cuda_bf16.h>
#endif
extern "C" __global__ void k(float *in, int *out) {
  for (int i = 0; i < 4; i++) out[i] = __bfloat16_as_ushort(__float2bfloat16(in[i]));
  out[4] = __bfloat16_as_ushort(nv_bfloat16(__float_as_int(in[4])));
  out[5] = __bfloat16_as_ushort(__double2bfloat16(in[0] + 0x1p-40));
  nv_bfloat162 pair = __floats2bfloat162_rn(in[0], in[1]);
  out[6] = __float_as_int(__bfloat162float(pair.x + pair.y));
  out[7] = __float_as_int(__high2float(pair * __bfloat162bfloat162(pair.x)));
  long long wide = (long long)(__float_as_int(in[4]) - 1) << 37 | 1; // just above a tie
  out[8] = __bfloat16_as_ushort(nv_bfloat16(wide));
  out[9] = __bfloat16_as_ushort(nv_bfloat16(-wide));
}
