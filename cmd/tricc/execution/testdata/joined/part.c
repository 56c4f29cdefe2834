// Each part has the same names. What depends on PART differs between them.
#define KEPT __attribute__((noinline)) static
#define IN(space) __attribute__((address_space(space)))
#ifdef __NVPTX__
#define KERNEL __attribute__((nvptx_kernel))
#define LANE __nvvm_read_ptx_sreg_tid_x()
#define GROUP __nvvm_read_ptx_sreg_ctaid_x()
#define BARRIER __syncthreads()
#else
#define KERNEL __attribute__((amdgpu_kernel))
#define LANE __builtin_amdgcn_workitem_id_x()
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define BARRIER __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"), __builtin_amdgcn_s_barrier()
#endif

// The second has the name of an instruction of PTX.
static const IN(4) unsigned primes[4] = {2, 3, 5, 7}, bar[4] = {PART, 10 * PART, 100 * PART, 1000 * PART};
static IN(3) unsigned tile[64] __attribute__((loader_uninitialized));
static volatile IN(1) unsigned own[128];
__attribute__((weak, aligned(PART == 2 ? 256 : 4))) IN(1) unsigned total[128];

#if PART == 2 // so that the labels of the others get other numbers
KEPT unsigned first(unsigned i) { return i * i; }
KERNEL void extra(IN(1) unsigned *out) { tile[LANE] = first(LANE), BARRIER, out[0] = tile[5]; }
#endif

KEPT unsigned common(unsigned i) {
  unsigned sum = 0;
  for (unsigned n = 0; n < i % 7; n++)
    sum = sum * 3 + primes[n % 4];
  return sum;
}
KEPT unsigned differs(unsigned i) { return i + bar[i % 4]; }
KEPT unsigned calls(unsigned i) { return 2 * differs(i) + common(i); }

KERNEL void NAME(IN(1) unsigned *out) {
  unsigned i = 64 * GROUP + LANE;
  tile[LANE] = calls(i);
  BARRIER;
  own[i] += 1, total[i] += i;
  out[i] = tile[63 - LANE] + 100000 * own[i] + total[i];
}
