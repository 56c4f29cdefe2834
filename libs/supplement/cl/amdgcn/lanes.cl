// Communication within a wavefront. Its lanes run in lockstep, so unlike on NVIDIA
// nothing needs `lanes`, the size of the sub-group.

#define LANE_COUNT ((uint)TRICC_WAVE_SIZE)

// clang 15 has no built-in for the ballot.
#if TRICC_WAVE_SIZE == 32
typedef uint lane_mask;
lane_mask __tricc_ballot(bool) __asm("llvm.amdgcn.ballot.i32");
HELPER uint lane_id(void) { return __builtin_amdgcn_mbcnt_lo(~0u, 0); }
#elif TRICC_WAVE_SIZE == 64
typedef ulong lane_mask;
lane_mask __tricc_ballot(bool) __asm("llvm.amdgcn.ballot.i64");
HELPER uint lane_id(void) { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }
#else
#error "TRICC_WAVE_SIZE must be 32 or 64"
#endif

// The value of x in a lane that all name alike.
HELPER uint broadcast_lane(uint x, uint lane, uint lanes) { return __builtin_amdgcn_readlane(x, lane); }

// How many lanes ds_bpermute reaches.
#if defined(__GFX6__) || defined(__GFX7__)
#define PERMUTED_LANES 0
#elif defined(__GFX8__) || defined(__GFX9__)
#define PERMUTED_LANES 64
#else
#define PERMUTED_LANES 32
#endif

// The value of x in any lane that makes the call, within an aligned run of `span`.
HELPER uint read_named_lane(uint x, uint lane, lane_mask lanes, uint span) {
#if PERMUTED_LANES > 0
  if (PERMUTED_LANES >= LANE_COUNT || span <= PERMUTED_LANES)
    return __builtin_amdgcn_ds_bpermute(lane * sizeof(uint), x);
#endif
  uint result = x;
#pragma nounroll
  for (uint source = 0; source < LANE_COUNT; source++) {
    uint value = __builtin_amdgcn_readlane(x, source);
    result = source == lane ? value : result;
  }
  return result;
}

HELPER uint read_lane(uint x, uint lane, uint lanes) { return read_named_lane(x, lane, 0, LANE_COUNT); }
HELPER lane_mask ballot(int x, lane_mask lanes) {
#if __clang_major__ < 17 // which takes two ballots of one value for the same, whichever lanes come to each
  __attribute__((nomerge)) {
    __asm volatile("" : "+v"(x));
    return __tricc_ballot(x != 0);
  }
#else
  return __tricc_ballot(x != 0);
#endif
}
HELPER lane_mask active_lanes(void) { return ballot(1, 0); }
HELPER bool any_lane(bool x, uint lanes) { return __tricc_ballot(x) != 0; }
HELPER void wait_for_lanes(uint lanes) { __builtin_amdgcn_wave_barrier(); }
