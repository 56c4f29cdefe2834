; build: --target=spirv64 -O0 -c -o u.o && --target=spirv64 u.o
; build: --target=spirv64 -O0 -c -o u.o && -mcpu=gfx942 u.o
; run: 0 -> 7
target triple = "spir64-unknown-unknown"
@0 = addrspace(1) global i32 3
@1 = addrspace(1) global i32 4
define spir_func i32 @2() {
  %a = load i32, ptr addrspace(1) @0
  %b = load i32, ptr addrspace(1) @1
  %sum = add i32 %a, %b
  ret i32 %sum
}
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %v = call spir_func i32 @2()
  store i32 %v, ptr addrspace(1) %out
  ret void
}
