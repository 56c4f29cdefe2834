; build: --target=spirv64 -O0
; build: --target=spirv64 -O2
; releases: 22
; run: 12.5 0.5 -> 12.5 1.0 0.0 0.78125 4 0.5 12.0 inf
target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %five = load <5 x float>, ptr addrspace(1) %in, align 4
  %x = extractelement <5 x float> %five, i32 0
  %half = extractelement <5 x float> %five, i32 1
  %wide = fpext float %x to double
  %log = call double @llvm.log.f64(double %wide)
  %exp = call double @llvm.exp.f64(double %log)
  %again = fptrunc double %exp to float
  %turn = call {float, float} @llvm.sincospi.f32(float %half)
  %sin = extractvalue {float, float} %turn, 0
  %signed.cos = extractvalue {float, float} %turn, 1
  %cos = call float @llvm.fabs.f32(float %signed.cos)
  %scaled = call {<5 x float>, <5 x i32>} @llvm.frexp.v5f32.v5i32(<5 x float> %five)
  %fractions = extractvalue {<5 x float>, <5 x i32>} %scaled, 0
  %fraction = extractelement <5 x float> %fractions, i32 0
  %exponents = extractvalue {<5 x float>, <5 x i32>} %scaled, 1
  %exponent = extractelement <5 x i32> %exponents, i32 0
  %parts = call {float, float} @llvm.modf.f32(float %x)
  %rest = extractvalue {float, float} %parts, 0
  %whole = extractvalue {float, float} %parts, 1
  %narrow = zext i32 %exponent to i64
  %huge = shl i64 %narrow, 32
  %far = call float @llvm.ldexp.f32.i64(float %x, i64 %huge)
  %r0 = insertvalue {[4 x float], i32, [3 x float]} poison, float %again, 0, 0
  %r1 = insertvalue {[4 x float], i32, [3 x float]} %r0, float %sin, 0, 1
  %r2 = insertvalue {[4 x float], i32, [3 x float]} %r1, float %cos, 0, 2
  %r3 = insertvalue {[4 x float], i32, [3 x float]} %r2, float %fraction, 0, 3
  %r4 = insertvalue {[4 x float], i32, [3 x float]} %r3, i32 %exponent, 1
  %r5 = insertvalue {[4 x float], i32, [3 x float]} %r4, float %rest, 2, 0
  %r6 = insertvalue {[4 x float], i32, [3 x float]} %r5, float %whole, 2, 1
  %r7 = insertvalue {[4 x float], i32, [3 x float]} %r6, float %far, 2, 2
  store {[4 x float], i32, [3 x float]} %r7, ptr addrspace(1) %out, align 4
  ret void
}
