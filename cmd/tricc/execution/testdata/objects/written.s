; What callee.cl exports, with neither a type nor a size, and with other values.
  .globl heavy, primes
heavy:
  s_waitcnt vmcnt(0) lgkmcnt(0)
  v_mov_b32 v117, v2
  v_accvgpr_write_b32 a20, v117
  s_mov_b32 s24, 1000
  v_accvgpr_read_b32 v0, a20
  v_mul_lo_u32 v0, v0, s24
  s_setpc_b64 s[30:31]

  .section .rodata
  .p2align 2
primes:
  .long 11, 13, 17, 19
