// cl_amd_media_ops and cl_amd_media_ops2, for every target. The pass lower-media supplies the code.
#pragma clang system_header

#define __TRICC_PURE __attribute__((overloadable, const))
#define __TRICC_ORDER(T) __TRICC_PURE T amd_min3(T, T, T), amd_median3(T, T, T), amd_max3(T, T, T);
#define __TRICC_MEDIA(I, U, L, F)                                                                     \
  __TRICC_PURE U amd_bitalign(U, U, U), amd_bytealign(U, U, U), amd_bfe(U, U, U), amd_bfm(U, U),      \
      amd_lerp(U, U, U), amd_sad(U, U, U), amd_sadhi(U, U, U), amd_msad(U, U, U), amd_sadw(U, U, U),  \
      amd_sadd(U, U, U);                                                                              \
  __TRICC_PURE I amd_bfe(I, U, U);                                                                    \
  __TRICC_PURE L amd_qsad(L, U, L), amd_mqsad(L, U, L);                                               \
  __TRICC_PURE F amd_unpack0(U), amd_unpack1(U), amd_unpack2(U), amd_unpack3(U);                      \
  __TRICC_ORDER(I) __TRICC_ORDER(U) __TRICC_ORDER(F)

__TRICC_MEDIA(int, uint, ulong, float)
__TRICC_MEDIA(int2, uint2, ulong2, float2)
__TRICC_MEDIA(int3, uint3, ulong3, float3)
__TRICC_MEDIA(int4, uint4, ulong4, float4)
__TRICC_MEDIA(int8, uint8, ulong8, float8)
__TRICC_MEDIA(int16, uint16, ulong16, float16)
__TRICC_PURE uint amd_pack(float4), amd_sad4(uint4, uint4, uint);

#undef __TRICC_MEDIA
#undef __TRICC_ORDER
#undef __TRICC_PURE
