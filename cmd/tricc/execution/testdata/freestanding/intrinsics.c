#include <gpuintrin.h>

__gpu_kernel void intrinsics(const uint32_t *in, uint32_t *out) {
  static __gpu_local uint32_t tile[64] __attribute__((loader_uninitialized));
  uint32_t me = __gpu_thread_id(__GPU_X_DIM), i = me + __gpu_block_id_x() * __gpu_num_threads(0);
  tile[me] = in[i];
  __gpu_sync_threads();
  uint64_t mask = __gpu_lane_mask();
  out += 6 * i;
  *out++ = __gpu_num_lanes() + 1000 * __gpu_num_blocks(0);
  *out++ = __gpu_lane_sum_u32(mask, tile[63 - me]);
  *out++ = __gpu_lane_scan_u32(mask, in[i]);
  *out++ = __gpu_shuffle_idx_u64(mask, 1, (uint64_t)in[i] << 32, 4) >> 32;
  *out++ = __builtin_popcountll(__gpu_ballot(mask, in[i] & 1));
  *out++ = __gpu_read_first_lane_u32(mask, in[i]);
}
