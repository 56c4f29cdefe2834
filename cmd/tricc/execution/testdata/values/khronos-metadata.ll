; build: --target=spirv64
; build: -mcpu=gfx942
; build: -march=sm_80
; build: --target=spir64 -c -emit-llvm -o k.bc && -march=sm_80 k.bc
; items: 8
; run: 2.25 300 0x3F800001 0xBF800002 -> 3 2 255 0
target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %words = load <4 x i32>, ptr addrspace(1) %in, align 4
  %floats = bitcast <4 x i32> %words to <4 x float>
  %x = extractelement <4 x float> %floats, i32 0
  %n = extractelement <4 x i32> %words, i32 1
  %a = extractelement <4 x float> %floats, i32 2
  %b = extractelement <4 x float> %floats, i32 3
  %up = fptosi float %x to i32, !spirv.Decorations !0
  %plain = fptosi float %x to i32
  %byte = trunc i32 %n to i8, !spirv.Decorations !{!{i32 28}}
  %saturated = zext i8 %byte to i32
  ; Fused, this would not be 0.
  %product = fmul contract float %a, %a
  %sum = fadd contract float %product, %b
  %rest = bitcast float %sum to i32
  %r0 = insertelement <4 x i32> poison, i32 %up, i32 0
  %r1 = insertelement <4 x i32> %r0, i32 %plain, i32 1
  %r2 = insertelement <4 x i32> %r1, i32 %saturated, i32 2
  %r3 = insertelement <4 x i32> %r2, i32 %rest, i32 3
  store <4 x i32> %r3, ptr addrspace(1) %out, align 4
  ret void
}
!spirv.ExecutionMode = !{!2, !3}
!0 = !{!1}
!1 = !{i32 39, i32 2}
!2 = !{ptr @k, i32 17, i32 8, i32 1, i32 1}
!3 = !{ptr @k, i32 31}
