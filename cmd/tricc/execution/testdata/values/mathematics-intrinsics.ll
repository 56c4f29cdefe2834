; Vectors of any length, and half.
; build: -march=sm_80
; build: -mcpu=gfx942
; releases: 19 22 23
; run: 1.0 2.0 3.0 4.0 5.0 -> 2 7 20 54 148 0x3c003800 1 0 1 7
target triple = "spir64-unknown-unknown"
define spir_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %five = load <5 x float>, ptr addrspace(1) %in, align 4
  %exp = call <5 x float> @llvm.exp.v5f32(<5 x float> %five)
  %whole = fptosi <5 x float> %exp to <5 x i32>
  store <5 x i32> %whole, ptr addrspace(1) %out, align 4

  %two = load <2 x float>, ptr addrspace(1) %in, align 4
  %halves = fptrunc <2 x float> %two to <2 x half>
  %less = fsub <2 x half> %halves, <half 2.0, half 2.0>
  %powers = call <2 x half> @llvm.pow.v2f16(<2 x half> <half 2.0, half 3.0>, <2 x half> %less)
  %second = getelementptr i32, ptr addrspace(1) %out, i64 5
  store <2 x half> %powers, ptr addrspace(1) %second, align 4

  %four = load <4 x float>, ptr addrspace(1) %in, align 4
  %wide = fpext <4 x float> %four to <4 x double>
  %odd = fadd <4 x double> %wide, <double 1.0, double 1.0, double 4.0, double 9.0>
  %rest = frem <4 x double> <double 4000000001.0, double 3.0e20, double 4000000005.0, double 4000000011.0>, %odd
  %rests = fptosi <4 x double> %rest to <4 x i32>
  %third = getelementptr i32, ptr addrspace(1) %out, i64 6
  store <4 x i32> %rests, ptr addrspace(1) %third, align 4
  ret void
}
declare <5 x float> @llvm.exp.v5f32(<5 x float>)
declare <2 x half> @llvm.pow.v2f16(<2 x half>, <2 x half>)
