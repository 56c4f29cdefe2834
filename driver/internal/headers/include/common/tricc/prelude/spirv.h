// The functions of OpenCL that stand for a vendor's own in SPIR-V.
#pragma once

#define __TRICC_OPENCL(symbol) __asm__(symbol __TRICC_BESIDE_SHIMS)
#define __TRICC_NOT_IN_SPIRV(what) __attribute__((unavailable("SPIR-V has no " what)))

// OpenCL's flags for local and global memory together, and its scopes.
#define __TRICC_ALL_MEMORY 3
enum __tricc_scope { __tricc_work_group = 1, __tricc_device };

typedef unsigned __tricc_ballots __attribute__((ext_vector_type(4)));
__device__ void __tricc_barrier(unsigned) __TRICC_OPENCL("_Z7barrierj");
__device__ void __tricc_fence(unsigned, int __order, __tricc_scope) __TRICC_OPENCL("_Z22atomic_work_item_fencej12memory_order12memory_scope");
__device__ __attribute__((const)) size_t __tricc_linear_id() __TRICC_OPENCL("_Z19get_local_linear_idv");
__device__ void __tricc_sub_group_barrier(unsigned) __TRICC_OPENCL("_Z17sub_group_barrierj");
__device__ __tricc_ballots __tricc_ballot(int) __TRICC_OPENCL("_Z16sub_group_balloti");
__device__ int __tricc_read_lane(int __word, int __lane) __TRICC_OPENCL("_Z17sub_group_shufflejj");
__device__ __attribute__((address_space(1))) void *__tricc_to_global(const void *) __TRICC_OPENCL("__to_global");
__device__ __attribute__((address_space(3))) void *__tricc_to_local(const void *) __TRICC_OPENCL("__to_local");
