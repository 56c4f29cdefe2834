; Calls to ROCm's libraries, as Triton and Julia write them. The supplement must give what those do.
; build: -mcpu=gfx90a --device-libs=libclc
; build: -mcpu=gfx90a
; releases: 19 22
; items: 2
; run: 0.0 -12.0 0xFF800000 0xFF800000 -> 1.0 0.0 0 0 0xFF800000 0.0 0 -0.75 4 1 0xFF000000 1.0
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %slot = alloca i32, addrspace(5)
  %id = call i64 @__ockl_get_local_id(i32 0)
  %from = getelementptr float, ptr addrspace(1) %in, i64 %id
  %x = load float, ptr addrspace(1) %from
  %next = getelementptr i32, ptr addrspace(1) %from, i64 2
  %n = load i32, ptr addrspace(1) %next
  %far = fmul float %x, 100.0
  %exp = call float @__ocml_exp_f32(float %far)
  %fraction = call float @__ocml_frexp_f32(float %x, ptr addrspace(5) %slot)
  %exponent = load i32, ptr addrspace(5) %slot
  %half = fptrunc float %x to half
  %sign = call i32 @__ocml_signbit_f16(half %half)
  %lane = call i32 @__ockl_lane_u32()
  %factor = add i32 %lane, 1
  %product = call i32 @__ockl_mul24_i32(i32 %n, i32 %factor)
  %double = fpext float %x to double
  %quarter = call double @__ocml_ldexp_f64(double %double, i32 -2)
  %rest = call double @__ocml_remainder_f64(double %quarter, double 4.0)
  %last = fptrunc double %rest to float
  %r0 = insertvalue {float, float, i32, i32, i32, float} poison, float %exp, 0
  %r1 = insertvalue {float, float, i32, i32, i32, float} %r0, float %fraction, 1
  %r2 = insertvalue {float, float, i32, i32, i32, float} %r1, i32 %exponent, 2
  %r3 = insertvalue {float, float, i32, i32, i32, float} %r2, i32 %sign, 3
  %r4 = insertvalue {float, float, i32, i32, i32, float} %r3, i32 %product, 4
  %r5 = insertvalue {float, float, i32, i32, i32, float} %r4, float %last, 5
  %to = getelementptr [6 x i32], ptr addrspace(1) %out, i64 %id
  store {float, float, i32, i32, i32, float} %r5, ptr addrspace(1) %to
  ret void
}
declare i64 @__ockl_get_local_id(i32)
declare i32 @__ockl_lane_u32()
declare i32 @__ockl_mul24_i32(i32, i32)
declare float @__ocml_exp_f32(float)
declare float @__ocml_frexp_f32(float, ptr addrspace(5))
declare i32 @__ocml_signbit_f16(half)
declare double @__ocml_ldexp_f64(double, i32)
declare double @__ocml_remainder_f64(double, double)
