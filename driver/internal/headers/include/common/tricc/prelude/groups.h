// Cooperative groups, as in <cooperative_groups.h> and <hip/hip_cooperative_groups.h>.
#pragma once
#pragma clang system_header

#include "intrinsics.h"

// The SDK's includes this, and sources count on it.
#if __has_include(<utility>)
#include <utility>
#endif

#ifdef __NVPTX__
// For a cooperative launch, the driver gives the address of two words, and else null.
__TRICC_INLINE unsigned *__tricc_grid_words() {
  unsigned *__words;
  __asm__("{ .reg .b32 high, low; mov.b32 high, %%envreg1; mov.b32 low, %%envreg2; mov.b64 %0, {low, high}; } // tricc" : "=l"(__words));
  return __words;
}
#else
extern "C" {
__device__ int __ockl_grid_is_valid(), __ockl_multi_grid_is_valid();
__device__ void __ockl_grid_sync(), __ockl_multi_grid_sync();
__device__ unsigned __ockl_multi_grid_num_grids(), __ockl_multi_grid_grid_rank(), __ockl_multi_grid_size(), __ockl_multi_grid_thread_rank();
}
#endif

namespace cooperative_groups {
#if defined(__TRICC_HIP__) || defined(__HIP__)
typedef unsigned __count;
#else
typedef unsigned long long __count;
#endif
constexpr unsigned __wave_size = __TRICC_WAVE_SIZE__, __largest_block = 1024;

__TRICC_INLINE unsigned __rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

// A tile of several waves has no barrier in hardware. It counts the threads that have ever arrived, in a word of its own.
__TRICC_MEMBER unsigned *__arrivals(unsigned __size) {
  __shared__ unsigned __tree[__largest_block / __wave_size];
  return &__tree[(__largest_block + __rank_in_block()) / __size];
}
__TRICC_INLINE void __sync_waves(unsigned __size) {
  __threadfence_block();
  unsigned __goal = (atomicAdd(__arrivals(__size), 1u) | (__size - 1)) + 1;
  while ((int)(*(volatile unsigned *)__arrivals(__size) - __goal) < 0)
#ifdef __SPIRV__ // where to sleep here would have the warps take turns in each kernel with a thread_group
    __tricc_meet(-1);
#else
    __nanosleep(64);
#endif
  __threadfence_block();
}

// Each wave of such a tile offers the value of one lane, and each thread takes that of one wave.
__TRICC_MEMBER unsigned long long *__offers() {
  __shared__ unsigned long long __slots[__largest_block / __wave_size];
  return __slots;
}
template <unsigned __size, class __T> __TRICC_INLINE __T __exchange(__T __x, unsigned __lane, unsigned __wave) {
  unsigned long long __parts[(sizeof __x + 7) / 8] = {};
  __builtin_memcpy(__parts, __builtin_addressof(__x), sizeof __x);
  unsigned __rank = __rank_in_block();
#pragma unroll
  for (unsigned long long &__part : __parts) {
    if (__rank % __wave_size == __lane) __offers()[__rank / __wave_size] = __part;
    __sync_waves(__size);
    __part = __offers()[(__rank & -__size) / __wave_size + __wave];
    __sync_waves(__size);
  }
  __builtin_memcpy((void *)__builtin_addressof(__x), __parts, sizeof __x);
  return __x;
}

// The grid's barrier, in two halves.
#ifdef __NVPTX__
// The second word counts the blocks that have arrived. The last clears the count, which the next launch relies on, and flips the top bit.
__TRICC_INLINE unsigned __arrive_in_grid() {
  unsigned __blocks = gridDim.x * gridDim.y * gridDim.z, __seen = 0;
  if (!__tricc_grid_words()) __builtin_trap();
  __syncthreads();
  if (__rank_in_block() == 0) {
    __threadfence();
    __seen = atomicAdd(__tricc_grid_words() + 1, 1u);
    if ((__seen & 0x7fffffff) == __blocks - 1) atomicAdd(__tricc_grid_words() + 1, 0x80000000 - __blocks);
  }
  return __seen >> 31;
}
__TRICC_INLINE void __wait_in_grid(unsigned __phase) {
  if (__rank_in_block() == 0) {
    while (((volatile unsigned *)__tricc_grid_words())[1] >> 31 == __phase) {}
    __threadfence();
  }
  __syncthreads();
}
#elif defined(__SPIRV__)
extern "C" __device__ void __tricc_grid_barrier(); // which tricc refuses, if a kernel reaches it
__TRICC_INLINE unsigned __arrive_in_grid() { return 0; }
__TRICC_INLINE void __wait_in_grid(unsigned) { __tricc_grid_barrier(); }
#else
// ROCm's barrier has no halves. Some releases of it leave out the fence afterwards.
__TRICC_INLINE unsigned __arrive_in_grid() { return 0; }
__TRICC_INLINE void __wait_in_grid(unsigned) {
  __ockl_grid_sync();
  __threadfence();
}
#endif

// Any group converts to this one, which keeps what it takes to stand for each.
class thread_group {
public:
  enum __kind { __lanes, __waves, __whole_block, __grid } __is;
  __tricc_wave_mask __mask;
  __count __rank, __size;

  __TRICC_MEMBER thread_group(__kind __is, __count __rank, __count __size, __tricc_wave_mask __mask = -1)
      : __is(__is), __mask(__mask), __rank(__rank), __size(__size) {}
  __TRICC_MEMBER __count thread_rank() const { return __rank; }
  __TRICC_MEMBER __count size() const { return __size; }
  __TRICC_MEMBER __count num_threads() const { return __size; }
  __TRICC_MEMBER bool is_valid() const { return true; }
  __TRICC_MEMBER void sync() const {
    if (__is == __lanes) __tricc_meet(__mask);
    else if (__is == __whole_block) __syncthreads();
#ifdef __SPIRV__ // which has no pointers to functions, and no barrier for the grid
    else if (__is == __waves) __sync_waves(__size);
    else __builtin_trap();
#else
    else __sync_others(__size);
#endif
  }

protected:
  // As a pointer, it costs shared memory or a library only in a kernel that makes such a group.
  void (*__sync_others)(unsigned) = nullptr;
};

class thread_block : public thread_group {
public:
  struct arrival_token {};
  __TRICC_MEMBER thread_block() : thread_group(__whole_block, thread_rank(), size()) {}
  static __TRICC_MEMBER void sync() { __syncthreads(); }
  static __TRICC_MEMBER arrival_token barrier_arrive() { return {}; }
  static __TRICC_MEMBER void barrier_wait(arrival_token &&) { sync(); }
  static __TRICC_MEMBER unsigned thread_rank() { return __rank_in_block(); }
  static __TRICC_MEMBER unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  static __TRICC_MEMBER unsigned num_threads() { return size(); }
  static __TRICC_MEMBER dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  static __TRICC_MEMBER dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  static __TRICC_MEMBER dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  static __TRICC_MEMBER dim3 group_dim() { return dim_threads(); }
};

// Large tiles bring their own memory, and so need none of this.
template <unsigned = __largest_block> struct block_tile_memory {};
__TRICC_INLINE thread_block this_thread_block() { return thread_block(); }
template <unsigned __size> __TRICC_INLINE thread_block this_thread_block(block_tile_memory<__size> &) { return thread_block(); }

class grid_group : public thread_group {
  static __device__ void __sync(unsigned) { sync(); }

public:
  typedef unsigned arrival_token;
#ifdef __SPIRV__
  __TRICC_MEMBER grid_group() : thread_group(__grid, thread_rank(), size()) {}
#else
  __TRICC_MEMBER grid_group() : thread_group(__grid, thread_rank(), size()) { __sync_others = __sync; }
#endif
#ifdef __NVPTX__
  static __TRICC_MEMBER bool is_valid() { return __tricc_grid_words(); }
#elif defined(__SPIRV__)
  static __TRICC_MEMBER bool is_valid() { return false; }
#else
  static __TRICC_MEMBER bool is_valid() { return __ockl_grid_is_valid(); }
#endif
  static __TRICC_MEMBER arrival_token barrier_arrive() { return __arrive_in_grid(); }
  static __TRICC_MEMBER void barrier_wait(arrival_token &&__token) { __wait_in_grid(__token); }
  static __TRICC_MEMBER void sync() { barrier_wait(barrier_arrive()); }
  static __TRICC_MEMBER __count block_rank() { return ((__count)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
  static __TRICC_MEMBER __count num_blocks() { return (__count)gridDim.x * gridDim.y * gridDim.z; }
  static __TRICC_MEMBER __count thread_rank() { return block_rank() * thread_block::size() + __rank_in_block(); }
  static __TRICC_MEMBER __count size() { return num_blocks() * thread_block::size(); }
  static __TRICC_MEMBER __count num_threads() { return size(); }
  static __TRICC_MEMBER dim3 block_index() { return thread_block::group_index(); }
  static __TRICC_MEMBER dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  static __TRICC_MEMBER dim3 group_dim() { return dim_blocks(); }
  static __TRICC_MEMBER dim3 dim_threads() { return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z); }
  static __TRICC_MEMBER dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y, blockIdx.z * blockDim.z + threadIdx.z);
  }
};
__TRICC_INLINE grid_group this_grid() { return grid_group(); }

#if defined(__HIP__) && defined(__AMDGCN__)
class multi_grid_group : public thread_group {
  static __device__ void __sync(unsigned) {
    __ockl_multi_grid_sync();
    __threadfence_system();
  }

public:
  __TRICC_MEMBER multi_grid_group() : thread_group(__grid, __ockl_multi_grid_thread_rank(), __ockl_multi_grid_size()) { __sync_others = __sync; }
  static __TRICC_MEMBER bool is_valid() { return __ockl_multi_grid_is_valid(); }
  static __TRICC_MEMBER unsigned num_grids() { return __ockl_multi_grid_num_grids(); }
  static __TRICC_MEMBER unsigned grid_rank() { return __ockl_multi_grid_grid_rank(); }
};
__TRICC_INLINE multi_grid_group this_multi_grid() { return multi_grid_group(); }
#endif

// Any lanes of one warp. The bits of a vote or a match stand for ranks.
class coalesced_group : public thread_group {
  unsigned __part, __parts;

  template <class __T> __TRICC_MEMBER __T __from(__T __x, int __lane) const {
    return __tricc_shuffle<__tricc_indexed>(__mask, __x, __lane < 0 ? __tricc_lane() : __lane);
  }
  __TRICC_MEMBER __tricc_mask __ranks(__tricc_wave_mask __lanes) const {
    __tricc_mask __packed = 0, __bit = 1;
    for (__tricc_wave_mask __left = __mask; __left; __left &= __left - 1, __bit *= 2) __packed |= __lanes & __left & -__left ? __bit : 0;
    return __packed;
  }

public:
  __TRICC_MEMBER coalesced_group(__tricc_wave_mask __mask, unsigned __part, unsigned __parts)
      : thread_group(__lanes, __tricc_count_lanes(__mask & __tricc_lanes_below()), __tricc_count_lanes(__mask), __mask), __part(__part), __parts(__parts) {}
  __TRICC_MEMBER void sync() const { __tricc_meet(__mask); }
  __TRICC_MEMBER unsigned thread_rank() const { return __rank; }
  __TRICC_MEMBER unsigned size() const { return __size; }
  __TRICC_MEMBER unsigned num_threads() const { return __size; }
  __TRICC_MEMBER unsigned meta_group_rank() const { return __part; }
  __TRICC_MEMBER unsigned meta_group_size() const { return __parts; }

  template <class __T> __TRICC_MEMBER __T shfl(__T __x, unsigned __source) const { return __from(__x, __tricc_nth_bit(__mask, __source % size())); }
  template <class __T> __TRICC_MEMBER __T shfl_up(__T __x, unsigned __n) const { return __from(__x, __n > thread_rank() ? -1 : __tricc_nth_bit(__mask, thread_rank() - __n)); }
  template <class __T> __TRICC_MEMBER __T shfl_down(__T __x, unsigned __n) const { return __from(__x, __n >= size() ? -1 : __tricc_nth_bit(__mask, thread_rank() + __n)); }
  __TRICC_MEMBER int any(int __vote) const { return __tricc_vote(__mask, __vote) != 0; }
  __TRICC_MEMBER int all(int __vote) const { return !any(!__vote); }
  __TRICC_MEMBER __tricc_mask ballot(int __vote) const { return __ranks(__tricc_vote(__mask, __vote)); }
  template <class __T> __TRICC_MEMBER __tricc_mask match_any(__T __x) const { return __ranks(__tricc_match(__mask, __x)); }
  template <class __T> __TRICC_MEMBER __tricc_mask match_all(__T __x, int &__agree) const {
    __agree = __tricc_match(__mask, __x) == __mask;
    return __agree ? __ranks(__mask) : 0;
  }
};
__TRICC_INLINE coalesced_group coalesced_threads() { return coalesced_group(__tricc_active() & __tricc_in_wave(-1), 0, 1); }

// The threads of a block from a multiple of a power of two. It may be part of a wave, or several waves.
class tiled_group : public thread_group {
  static __device__ void __sync(unsigned __size) { __sync_waves(__size); }

public:
  __TRICC_MEMBER explicit tiled_group(unsigned __size) : thread_group(__lanes, __rank_in_block() & (__size - 1), __size) {
    if (__size < __wave_size) __mask = (((__tricc_wave_mask)1 << __size) - 1) << (__tricc_lane() & -__size);
  }
  // All threads of the parent call this, so none still waits at an earlier tile's barrier.
  template <class __Parent> __TRICC_MEMBER void __span_waves(const __Parent &__parent) {
#ifdef __SPIRV__
    __is = __waves;
    __nanosleep(0); // so that the warps take turns
#else
    __is = __waves, __sync_others = __sync;
#endif
    if (__parent.__is == __waves && __parent.size() == __size) return;
    __parent.sync();
    if (__rank == 0) *__arrivals(__size) = 0;
    __parent.sync();
  }
};

template <unsigned __Size, class __Parent = void> class thread_block_tile : public thread_block_tile<__Size, void> {
public:
  using thread_block_tile<__Size, void>::thread_block_tile;
};

template <unsigned __Size> class thread_block_tile<__Size, void> : public tiled_group {
  static_assert(__Size > 0 && __Size <= __largest_block && (__Size & (__Size - 1)) == 0, "the size of a tile must be a power of two, up to 1024");
  unsigned __part, __parts;

  // These need every thread to be in the warp.
  template <__tricc_shuffle_kind __kind, class __T> __TRICC_MEMBER __T __shuffle(__T __x, unsigned __n) const {
    static_assert(__Size <= __wave_size, "a tile that is larger than a warp has only shfl, any and all");
    return __tricc_shuffle<__kind>(__mask, __x, __n, __Size);
  }
  __TRICC_MEMBER __tricc_mask __ranks(__tricc_wave_mask __lanes) const {
    static_assert(__Size <= __TRICC_WARP_SIZE, "a tile that is larger than a warp has only shfl, any and all");
    return __lanes >> (__tricc_lane() & -__Size);
  }

public:
  template <class __Parent>
  __TRICC_MEMBER explicit thread_block_tile(const __Parent &__parent, int)
      : tiled_group(__Size), __part(__parent.thread_rank() / __Size), __parts((__parent.size() + __Size - 1) / __Size) {
    if constexpr (__Size > __wave_size) __span_waves(__parent);
  }
  __TRICC_MEMBER void sync() const {
    if constexpr (__Size > __wave_size) __sync_waves(__Size);
    else __tricc_meet(__mask);
  }
  static __TRICC_MEMBER unsigned thread_rank() { return __rank_in_block() % __Size; }
  static constexpr __host__ __device__ unsigned size() { return __Size; }
  static constexpr __host__ __device__ unsigned num_threads() { return __Size; }
  __TRICC_MEMBER unsigned meta_group_rank() const { return __part; }
  __TRICC_MEMBER unsigned meta_group_size() const { return __parts; }

  // In a tile of several warps, all threads name the same source.
  template <class __T> __TRICC_MEMBER __T shfl(__T __x, unsigned __source) const {
    if constexpr (__Size > __wave_size) return __exchange<__Size>(__x, __source % __wave_size, __source % __Size / __wave_size);
    else return __shuffle<__tricc_indexed>(__x, __source);
  }
  template <class __T> __TRICC_MEMBER __T shfl_up(__T __x, unsigned __n) const { return __shuffle<__tricc_up>(__x, __n); }
  template <class __T> __TRICC_MEMBER __T shfl_down(__T __x, unsigned __n) const { return __shuffle<__tricc_down>(__x, __n); }
  template <class __T> __TRICC_MEMBER __T shfl_xor(__T __x, unsigned __n) const { return __shuffle<__tricc_butterfly>(__x, __n); }
  __TRICC_MEMBER int any(int __vote) const {
    bool __some = __tricc_vote(__mask, __vote);
    if constexpr (__Size > __wave_size) __some = __tricc_vote(__mask, __exchange<__Size>(__some, 0, __tricc_lane() % (__Size / __wave_size)));
    return __some;
  }
  __TRICC_MEMBER int all(int __vote) const { return !any(!__vote); }
  __TRICC_MEMBER __tricc_mask ballot(int __vote) const { return __ranks(__tricc_vote(__mask, __vote)); }
  template <class __T> __TRICC_MEMBER __tricc_mask match_any(__T __x) const { return __ranks(__tricc_match(__mask, __x)); }
  template <class __T> __TRICC_MEMBER __tricc_mask match_all(__T __x, int &__agree) const {
    __tricc_wave_mask __same = __tricc_match(__mask, __x);
    __agree = __same == __tricc_vote(__mask, true);
    return __agree ? __ranks(__same) : 0;
  }
};

template <unsigned __Size, class __Parent> __TRICC_INLINE thread_block_tile<__Size, __Parent> tiled_partition(const __Parent &__parent) {
  static_assert(__is_base_of(thread_block, __Parent) || __is_base_of(tiled_group, __Parent), "the parent of a tile with a fixed size must be a block or such a tile");
  return thread_block_tile<__Size, __Parent>(__parent, 0);
}
__TRICC_INLINE thread_block_tile<1> this_thread() { return thread_block_tile<1>(thread_block(), 0); }

// A size that is known only now is a power of two, up to that of a warp.
__TRICC_INLINE coalesced_group __split(__tricc_wave_mask __mask, unsigned __rank, unsigned __size, unsigned __all) {
  int __first = __tricc_nth_bit(__mask, __rank & -__size), __end = __tricc_nth_bit(__mask, (__rank & -__size) + __size);
  __tricc_wave_mask __one = 1;
  return coalesced_group(__mask & ((__end < 0 ? 0 : __one << __end) - (__one << __first)), __rank / __size, (__all + __size - 1) / __size);
}
__TRICC_INLINE coalesced_group tiled_partition(const coalesced_group &__parent, unsigned __size) {
  return __split(__parent.__mask, __parent.thread_rank(), __size, __parent.size());
}
__TRICC_INLINE thread_group tiled_partition(const thread_group &__parent, unsigned __size) {
  if (__size == 0 || __size > __wave_size || __size & (__size - 1)) __builtin_trap();
  if (__parent.__is == thread_group::__lanes) return __split(__parent.__mask, __parent.thread_rank(), __size, __parent.size());
  return tiled_group(__size);
}

template <class __Parent, class __Label> __TRICC_INLINE coalesced_group labeled_partition(const __Parent &__parent, __Label __label) {
  __tricc_wave_mask __same = __tricc_match(__parent.__mask, __label);
  // The parts are in the order of their first lanes.
  __tricc_wave_mask __firsts = __tricc_vote(__parent.__mask, !(__same & __tricc_lanes_below()));
  return coalesced_group(__same, __tricc_count_lanes(__firsts & ((__same & -__same) - 1)), __tricc_count_lanes(__firsts));
}
template <class __Parent> __TRICC_INLINE coalesced_group binary_partition(const __Parent &__parent, bool __side) {
  __tricc_wave_mask __all = __tricc_vote(__parent.__mask, true), __yes = __tricc_vote(__parent.__mask, __side);
  bool __is_split = __yes != 0 && __yes != __all;
  return coalesced_group(__side ? __yes : __all & ~__yes, __is_split && __side, 1 + __is_split);
}

template <class __G> __TRICC_INLINE void sync(const __G &__group) { __group.sync(); }
template <class __G> __TRICC_INLINE void synchronize(const __G &__group) { __group.sync(); }
template <class __G> __TRICC_INLINE auto thread_rank(const __G &__group) -> decltype(__group.thread_rank()) { return __group.thread_rank(); }
template <class __G> __TRICC_INLINE auto group_size(const __G &__group) -> decltype(__group.size()) { return __group.size(); }

template <class __G, class __F, class... __A> __TRICC_INLINE void invoke_one(const __G &__group, __F &&__f, __A &&...__arguments) {
  if (__group.thread_rank() == 0) __f(static_cast<__A &&>(__arguments)...);
}
template <class __G, class __F, class... __A>
__TRICC_INLINE auto invoke_one_broadcast(const __G &__group, __F &&__f, __A &&...__arguments) -> decltype(__f(static_cast<__A &&>(__arguments)...)) {
  decltype(__f(static_cast<__A &&>(__arguments)...)) __result{};
  if (__group.thread_rank() == 0) __result = __f(static_cast<__A &&>(__arguments)...);
  return __group.shfl(__result, 0);
}
} // namespace cooperative_groups
