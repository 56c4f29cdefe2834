// The indices of a thread, and the barriers of its block.
#pragma once

#ifdef __NVPTX__
#define __TRICC_INDEX(nvidia, amd, axis, dim) __nvvm_read_ptx_sreg_##nvidia##_##axis()
#else
// The libraries know where each version of the code object keeps the sizes.
__device__ size_t __tricc_local_id(unsigned) __asm__("_Z12get_local_idj.built-in");
__device__ size_t __tricc_group_id(unsigned) __asm__("_Z12get_group_idj.built-in");
__device__ size_t __tricc_local_size(unsigned) __asm__("_Z14get_local_sizej.built-in");
__device__ size_t __tricc_num_groups(unsigned) __asm__("_Z14get_num_groupsj.built-in");
#define __TRICC_INDEX(nvidia, amd, axis, dim) __tricc_##amd(dim)
#endif

// These are variables and not macros, since host code often has a gridDim of its own.
#define __TRICC_AXIS(nvidia, amd, axis, dim)                                                  \
  __TRICC_INLINE unsigned __get_##axis() { return __TRICC_INDEX(nvidia, amd, axis, dim); }    \
  __declspec(property(get = __get_##axis)) unsigned axis;
#define __TRICC_INDICES(name, nvidia, amd)                                                    \
  struct __tricc_##name {                                                                     \
    __TRICC_AXIS(nvidia, amd, x, 0) __TRICC_AXIS(nvidia, amd, y, 1) __TRICC_AXIS(nvidia, amd, z, 2) \
    __device__ operator uint3() const { return {x, y, z}; }                                   \
    __device__ operator dim3() const { return {x, y, z}; }                                    \
  };                                                                                          \
  static constexpr __device__ __tricc_##name name{};
__TRICC_INDICES(threadIdx, tid, local_id)
__TRICC_INDICES(blockIdx, ctaid, group_id)
__TRICC_INDICES(blockDim, ntid, local_size)
__TRICC_INDICES(gridDim, nctaid, num_groups)

#ifdef __NVPTX__
// __syncthreads is built into clang.
__TRICC_INLINE int __syncthreads_count(int __vote) { return __nvvm_bar0_popc(__vote); }
__TRICC_INLINE int __syncthreads_and(int __vote) { return __nvvm_bar0_and(__vote); }
__TRICC_INLINE int __syncthreads_or(int __vote) { return __nvvm_bar0_or(__vote); }
#else
#ifdef __SPIRV__
__TRICC_INLINE void __syncthreads() { __tricc_barrier(__TRICC_ALL_MEMORY); }
#else
__TRICC_INLINE void __syncthreads() {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}
#endif

__TRICC_INLINE int __syncthreads_count(int __vote) {
  __shared__ int __votes;
  __syncthreads(); // Others may still be reading the last count.
  if ((threadIdx.x | threadIdx.y | threadIdx.z) == 0) __votes = 0;
  __syncthreads();
  if (__vote) atomicAdd(&__votes, 1);
  __syncthreads();
  return __votes;
}
__TRICC_INLINE int __syncthreads_and(int __vote) { return __syncthreads_count(!__vote) == 0; }
__TRICC_INLINE int __syncthreads_or(int __vote) { return __syncthreads_count(__vote) != 0; }
#endif

#ifdef __TRICC_HIP__
#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
#endif
