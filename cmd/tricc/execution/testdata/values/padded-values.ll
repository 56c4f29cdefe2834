; Objects with padding that are built and taken apart in registers, as optimised IR has them.
; build: -mcpu=gfx942 -O0
; build: -march=sm_80
; run: 5 7 -> 7 5
target triple = "spir64-unknown-unknown"
%S = type { i8, i32 }
define internal %S @swap(%S %s) noinline {
  %a = extractvalue %S %s, 0
  %b = extractvalue %S %s, 1
  %narrow = trunc i32 %b to i8
  %wide = zext i8 %a to i32
  %t = insertvalue %S %s, i8 %narrow, 0
  %u = insertvalue %S %t, i32 %wide, 1
  ret %S %u
}
define internal %S @relay(%S %s) noinline {
  %r = call %S @swap(%S %s)
  ret %S %r
}
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %s = load %S, ptr addrspace(1) %in
  %r = call %S @relay(%S %s)
  %a = extractvalue %S %r, 0
  %b = extractvalue %S %r, 1
  %wide = zext i8 %a to i32
  store i32 %wide, ptr addrspace(1) %out
  %second = getelementptr i32, ptr addrspace(1) %out, i64 1
  store i32 %b, ptr addrspace(1) %second
  ret void
}
