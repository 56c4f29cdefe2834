; build: -march=sm_80
; releases: 22 23
; run: -1 -> 0x80000000 -1
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %x = load i32, ptr addrspace(1) %in
  %shifted = shl nsw i32 %x, 31
  %wide = sext i32 %shifted to i64
  store i64 %wide, ptr addrspace(1) %out
  ret void
}
