// cl_intel_subgroups with its forms for char, short, long and local memory, for every target.
// The pass lower-extensions supplies the code.
#pragma clang system_header

#define __TRICC_JOINT __attribute__((overloadable, convergent))
#define __TRICC_EACH_WIDTH(M, T) M(T) M(T##2) M(T##3) M(T##4) M(T##8) M(T##16)

#define __TRICC_SHUFFLES(T)                                                               \
  __TRICC_JOINT T intel_sub_group_shuffle(T, uint), intel_sub_group_shuffle_xor(T, uint), \
      intel_sub_group_shuffle_up(T, T, uint), intel_sub_group_shuffle_down(T, T, uint);
#define __TRICC_BROADCAST(T) __TRICC_JOINT T intel_sub_group_broadcast(T, uint);
#define __TRICC_SCANS(T, op)                                                                \
  __TRICC_JOINT T intel_sub_group_reduce_##op(T), intel_sub_group_scan_inclusive_##op(T), \
      intel_sub_group_scan_exclusive_##op(T);
#define __TRICC_NARROW(T)                                                          \
  __TRICC_EACH_WIDTH(__TRICC_SHUFFLES, T) __TRICC_EACH_WIDTH(__TRICC_BROADCAST, T) \
  __TRICC_SCANS(T, add) __TRICC_SCANS(T, min) __TRICC_SCANS(T, max)

__TRICC_NARROW(char) __TRICC_NARROW(uchar) __TRICC_NARROW(short) __TRICC_NARROW(ushort)
__TRICC_EACH_WIDTH(__TRICC_SHUFFLES, int)
__TRICC_EACH_WIDTH(__TRICC_SHUFFLES, uint)
__TRICC_EACH_WIDTH(__TRICC_SHUFFLES, float)
__TRICC_SHUFFLES(long) __TRICC_SHUFFLES(ulong)
#ifdef cl_khr_fp64
__TRICC_SHUFFLES(double)
#endif
#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
__TRICC_SHUFFLES(half)
#pragma OPENCL EXTENSION cl_khr_fp16 : disable
#endif

// FROM and TO are the parameters that say where the block is.
#define __TRICC_LIST(...) __VA_ARGS__
#define __TRICC_BLOCK(T, suffix, FROM, TO)                              \
  __TRICC_JOINT T intel_sub_group_block_read##suffix(__TRICC_LIST FROM); \
  __TRICC_JOINT void intel_sub_group_block_write##suffix(__TRICC_LIST TO, T);
#define __TRICC_WIDTHS(T, suffix, FROM, TO)                                     \
  __TRICC_BLOCK(T, suffix, FROM, TO) __TRICC_BLOCK(T##2, suffix##2, FROM, TO)   \
  __TRICC_BLOCK(T##4, suffix##4, FROM, TO) __TRICC_BLOCK(T##8, suffix##8, FROM, TO)
#define __TRICC_BLOCKS(FROM, TO)                                                                        \
  __TRICC_WIDTHS(uint, , FROM(uint), TO(uint)) __TRICC_WIDTHS(uint, _ui, FROM(uint), TO(uint))          \
  __TRICC_WIDTHS(uchar, _uc, FROM(uchar), TO(uchar)) __TRICC_BLOCK(uchar16, _uc16, FROM(uchar), TO(uchar)) \
  __TRICC_WIDTHS(ushort, _us, FROM(ushort), TO(ushort)) __TRICC_BLOCK(ushort16, _us16, FROM(ushort), TO(ushort)) \
  __TRICC_WIDTHS(ulong, _ul, FROM(ulong), TO(ulong))

#define __TRICC_FROM_GLOBAL(T) (const __global T *)
#define __TRICC_TO_GLOBAL(T) (__global T *)
__TRICC_BLOCKS(__TRICC_FROM_GLOBAL, __TRICC_TO_GLOBAL)

#define __TRICC_FROM_LOCAL(T) (const __local T *)
#define __TRICC_TO_LOCAL(T) (__local T *)
__TRICC_BLOCKS(__TRICC_FROM_LOCAL, __TRICC_TO_LOCAL)

#ifdef __IMAGE_SUPPORT__
#define __TRICC_FROM_IMAGE(T) (__read_only image2d_t, int2)
#define __TRICC_TO_IMAGE(T) (__write_only image2d_t, int2)
__TRICC_BLOCKS(__TRICC_FROM_IMAGE, __TRICC_TO_IMAGE)
#ifdef __opencl_c_read_write_images
#define __TRICC_IN_IMAGE(T) (__read_write image2d_t, int2)
__TRICC_BLOCKS(__TRICC_IN_IMAGE, __TRICC_IN_IMAGE)
#endif
#endif
