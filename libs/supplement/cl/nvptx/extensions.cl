// What tricc's passes build cl_khr_kernel_clock from, and the barrier of a sub-group that is part of a warp.

// The built-in gives a long long, which in OpenCL C has 128 bits.
ulong __tricc_clock64(void) __asm("llvm.nvvm.read.ptx.sreg.clock64");
UNMANGLED ulong __tricc_local_clock(void) { return __tricc_clock64(); }

UNMANGLED ulong __tricc_device_clock(void) {
  ulong time;
  __asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

UNMANGLED void __tricc_barrier_among(lane_mask lanes, cl_mem_fence_flags flags, memory_scope scope) {
  barrier_fence(flags, memory_order_release, scope, memory_scope_sub_group);
  __nvvm_bar_warp_sync(lanes);
  barrier_fence(flags, memory_order_acquire, scope, memory_scope_sub_group);
}
