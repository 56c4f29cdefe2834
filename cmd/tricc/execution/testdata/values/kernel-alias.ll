; build: --target=spirv64
; build: --target=spirv64 -O0 -c -o k.o && --target=spirv64 k.o
; build: -mcpu=gfx942
; build: -march=sm_80
; items: 2
; run: 4 -> 5
target triple = "spir64-unknown-unknown"
@k = alias void (ptr addrspace(1), ptr addrspace(1)), ptr @between
@between = internal alias void (ptr addrspace(1), ptr addrspace(1)), ptr @body
define spir_kernel void @body(ptr addrspace(1) %in, ptr addrspace(1) %out) !reqd_work_group_size !{i32 2, i32 1, i32 1} {
  %x = load i32, ptr addrspace(1) %in
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(1) %out
  ret void
}
