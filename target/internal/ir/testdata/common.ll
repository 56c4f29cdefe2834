; Hand-written IR that releases 15 to 22 all accept, in no tidy layout.
source_filename = "a \22name\22" target triple = "amdgcn-amd-amdhsa"
target datalayout = "e-p:64:64-p3:32:32-p5:32:32-i64:64-A5"
module asm "; one" module asm "; two"

%0 = type { i8, %"a struct" }
%"a struct" = type <{ i16, [2 x %empty] }>
%empty = type {} %hidden = type opaque
%four = type <4 x float>
$group = comdat any $"other group" = comdat nodeduplicate

@0 = private unnamed_addr constant [5 x i8] c"a\\\00\ff\22", align 1
@"1" = weak_odr protected addrspace(1) externally_initialized global %0 { i8 255, %"a struct" <{ i16 u0x8001, [2 x %empty] [%empty {}, %empty undef] }> }, section "s", partition "p", comdat($"other group"), align 16, !tag !0, !tag !1 #1
@group = linkonce_odr global ptr @group, comdat, no_sanitize_address
@unknown = external global %hidden
@maybe = extern_weak dllimport thread_local(initialexec) global i32
@ints = global { i1, i3, i64, i64, i65, i128, i128 } { i1 1, i3 -4, i64 18446744073709551615, i64 -9223372036854775808, i65 18446744073709551616, i128 -1, i128 170141183460469231731687303715884105727 }
@floats = global { half, half, bfloat, float, float, float, double, double, fp128 } { half 0xH7C01, half -1.5, bfloat 0xR3F80, float 0x7FF4000000000000, float 0x36A0000000000000, float +1.e3, double 0.1, double 0x1, fp128 0xL00000000000000013FFF000000000000 }
@difference = global i32 trunc (i64 sub (i64 ptrtoint (ptr @later to i64), i64 ptrtoint (ptr getelementptr inbounds ([5 x i8], ptr @0, i64 0, i64 2) to i64)) to i32)
@alias = hidden alias void (), ptr @later
@inner = internal alias i8, getelementptr (i8, ptr @0, i64 1)
@moved = alias i8, addrspacecast (ptr addrspace(1) @"1" to ptr)

define internal cc 75 zeroext i8 @flow(i32 signext, i1 %"a flag", i32) align 8 {
  %3 = icmp slt i32 %0, %1 br i1 %3, label %use, label %$define
use: %both = phi i32 [ 1, %2 ], [ %late, %$define ], [ %late, %$define ], [ 7, %dead ] , !tag !{}
  %narrow = trunc i32 %both to i8 br label %"5"
$define:
  %late = mul nsw nuw i32 %0, 3
  switch i32 %late, label %use [ i32 -1, label %use i32 5, label %4 ]
  select i1 %"a flag", i8 1, i8 2
  unreachable
dead: %self = add i32 %self, 1 br label %use
"5": ret i8 %narrow
}

define %four @vectors(%four %v, <4 x ptr> %ps, { float, [2 x i32] } %s) noinline alignstack(8) "key" "k"="v" #0 section "text" !tag !1 {
  %n = fneg nnan ninf %four %v
  %r = frem fast %four %n, <float 1.0, float undef, float poison, float 0.0>
  %c = fcmp nsz ult %four %r, zeroinitializer
  %t = fcmp true float 1.0, 2.0
  %x = select arcp contract afn reassoc <4 x i1> %c, %four %n, %four %r
  %e = extractelement %four %x, i8 1
  %i = insertvalue { float, [2 x i32] } %s, float %e, 0
  %m = extractvalue { float, [2 x i32] } %i, 1, 1, !tag !0
  %d = udiv exact i32 %m, 4
  %f = freeze i32 %d
  %u = uitofp i32 %f to float
  %y = insertelement %four %x, float %u, i64 9
  %g = getelementptr %0, <4 x ptr> %ps, i64 1, <4 x i32> <i32 1, i32 1, i32 1, i32 1>, i32 0
  %b = bitcast %four %y to i128
  %w = shufflevector %four %y, %four poison, <4 x i32> <i32 7, i32 undef, i32 0, i32 0>
  ret %four %w
}

define amdgpu_kernel void @memory(ptr byref(%0) align(4) dereferenceable(3) %p, i32 %n) {
  %a = alloca [2 x i32], i32 %n, align 8, addrspace(5)
  %b = alloca i8, addrspace(5), !tag !0
  store volatile i32 1, ptr addrspace(5) %a, align 4294967296
  %v = load atomic volatile i32, ptr %p syncscope("agent") unordered, align 4
  store atomic float 1.0, ptr %p seq_cst, align 4
  %x = cmpxchg weak volatile ptr %p, ptr null, ptr @later syncscope("wavefront") release acquire
  %y = atomicrmw volatile fmax ptr %p, double 1.0 monotonic, align 8
  %z = atomicrmw nand ptr %p, i8 1 acq_rel
  fence syncscope("singlethread") acquire
  %arg = va_arg ptr %p, i64
  %r = notail call noundef i32 (ptr, ...) @variadic(ptr nonnull @0, i8 signext 1) nounwind #1
  call void asm sideeffect alignstack inteldialect "nop", "~{memory}"()
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "nonnull"(ptr %p) ]
  %register = call i64 @llvm.read_register.i64(metadata !2)
  call void %p() call void inttoptr (i64 16 to ptr)(i32 1) call void @later(i32 2)
  ret void
}

declare !tag !0 i32 @variadic(ptr nocapture %format, ...) local_unnamed_addr
declare void @llvm.assume(i1) declare i64 @llvm.read_register.i64(metadata)
define void @later() comdat($group) { musttail call void @later() ret void }

attributes #0 = { nounwind } attributes #1 = { "a\0Ab"="" }
!0 = distinct !{!0, null, !"te\22xt", i32 1, ptr @later, <2 x i8> <i8 1, i8 2>, !{!{}, !1}}
!1 = !{!70} !2 = !{!"exec"}
!70 = !DIBasicType(name: "in\22t", size: 32, flags: DIFlagPublic|DIFlagVector)
!names = !{!0} !odd\20name = !{} !names = !{!1}

define i32 @jumps(i32 %x) {
  %y = callbr i32 asm "", "=r,r,!i"(i32 %x) to label %1 [label %2]

1:
  ret i32 %y

2:
  ret i32 0
}
