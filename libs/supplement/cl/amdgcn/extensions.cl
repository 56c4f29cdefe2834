// What tricc's passes build cl_khr_integer_dot_product and cl_khr_kernel_clock from.

// The letters say which factors are signed.
#define SUM_OF_PRODUCTS(X, Y) \
  (as_##X(x).s0 * as_##Y(y).s0 + as_##X(x).s1 * as_##Y(y).s1 + as_##X(x).s2 * as_##Y(y).s2 + as_##X(x).s3 * as_##Y(y).s3)

#if __has_builtin(__builtin_amdgcn_sudot4)
UNMANGLED int __tricc_dot_ss(uint x, uint y) { return __builtin_amdgcn_sudot4(true, x, true, y, 0, false); }
UNMANGLED int __tricc_dot_su(uint x, uint y) { return __builtin_amdgcn_sudot4(true, x, false, y, 0, false); }
#elif __has_builtin(__builtin_amdgcn_sdot4)
UNMANGLED int __tricc_dot_ss(uint x, uint y) { return __builtin_amdgcn_sdot4(x, y, 0, false); }
// An unsigned byte is 128 more than the signed one with the other top bit.
UNMANGLED int __tricc_dot_su(uint x, uint y) {
  return __tricc_dot_ss(x, y ^ 0x80808080) - __tricc_dot_ss(x, 0x80808080);
}
#else
UNMANGLED int __tricc_dot_ss(uint x, uint y) { return SUM_OF_PRODUCTS(char4, char4); }
UNMANGLED int __tricc_dot_su(uint x, uint y) { return SUM_OF_PRODUCTS(char4, uchar4); }
#endif

#if __has_builtin(__builtin_amdgcn_udot4)
UNMANGLED uint __tricc_dot_uu(uint x, uint y) { return __builtin_amdgcn_udot4(x, y, 0, false); }
#else
UNMANGLED uint __tricc_dot_uu(uint x, uint y) { return SUM_OF_PRODUCTS(uchar4, uchar4); }
#endif

UNMANGLED ulong __tricc_device_clock(void) {
#if __has_builtin(__builtin_amdgcn_s_memrealtime)
  return __builtin_amdgcn_s_memrealtime();
#elif __has_builtin(__builtin_amdgcn_s_memtime)
  return __builtin_amdgcn_s_memtime();
#else
  ulong time; // clang 15 has no built-in for the message
  __asm volatile("s_sendmsg_rtn_b64 %0, sendmsg(MSG_RTN_GET_REALTIME)\n\ts_waitcnt lgkmcnt(0)" : "=s"(time));
  return time;
#endif
}

// The counter of cycles has only 20 bits on some processors.
UNMANGLED ulong __tricc_local_clock(void) { return __tricc_device_clock(); }
