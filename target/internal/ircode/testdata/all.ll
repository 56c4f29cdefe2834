; Every record, operand and attribute that is understood. A line may say which releases it is for.
source_filename = "all.cl"
target datalayout = "e-p:64:64-p1:64:64-p3:32:32-p5:32:32-i64:64-A5-G1"
target triple = "nvptx64-nvidia-cuda"
module asm "first:" ; before 23
module asm "  second" ; before 23

%struct.S = type { i32, [2 x float], %"class.A<int>" }
%"class.A<int>" = type <{ i8, <3 x half> }>
%struct.Opaque = type opaque
$any = comdat any
$exact = comdat exactmatch
$largest = comdat largest
$each = comdat nodeduplicate
$same = comdat samesize

@any = linkonce_odr protected addrspace(1) global i32 -1, comdat, align 4, !tag !0
@exact = weak_odr hidden unnamed_addr constant i64 -9223372036854775808, section "one", comdat
@largest = weak local_unnamed_addr externally_initialized global i128 -170141183460469231731687303715884105727, section "two", comdat
@each = linkonce dso_local global i65 18446744073709551615, comdat, align 4294967296
@same = internal global i1 true, comdat #0
@0 = private constant [3 x i8] c"a\FF\00"
@string = available_externally constant [3 x i8] c"a\00b"
@common = common global %struct.S zeroinitializer
@opaque = external global %struct.Opaque
@weak = extern_weak dso_local hidden global { i8, <{ i16 }> }
@floats = global { half, bfloat, float, double, float } { half 0xH3C01, bfloat 0xR3F81, float 0x7FF4000000000000, double -0.0, float 0.0 }
@data = global { [2 x i16], <2 x i8>, [2 x double], <2 x half>, <2 x i64> } { [2 x i16] [i16 -1, i16 2], <2 x i8> <i8 -1, i8 2>, [2 x double] [double 1.5, double -2.0], <2 x half> <half 1.0, half 1.0>, <2 x i64> <i64 -3, i64 -3> }
@unset = global { i8, i8, ptr, <2 x i1>, fp128 } { i8 undef, i8 poison, ptr null, <2 x i1> <i1 true, i1 false>, fp128 undef }
@cast = global ptr addrspacecast (ptr addrspace(1) @any to ptr)
@sum = global i64 add nuw (i64 ptrtoint (ptr @common to i64), i64 4)
@offset = global ptr getelementptr (i8, ptr @opaque, i64 8)
@within = global ptr getelementptr inbounds (%struct.S, ptr @common, i32 0, i32 1, i32 1)
@unsigned = global ptr getelementptr nusw nuw (i8, ptr @opaque, i64 8) ; from 19
@ranged = global ptr getelementptr inbounds inrange(-4, 8) (i8, ptr @common, i64 4) ; from 19
@ranged = global ptr getelementptr inbounds (%struct.S, ptr @common, i32 0, inrange i32 1, i32 1) ; before 19
@llvm.used = appending global [1 x ptr] [ptr @arithmetic], section "llvm.metadata"
@alias = weak hidden unnamed_addr alias i32, ptr addrspace(1) @any
@inner = dso_local alias i8, getelementptr (i8, ptr @common, i64 1)

declare !tag !1 extern_weak protected spir_func signext i8 @variadic(i16 zeroext, ...) local_unnamed_addr section "one" align 16
declare ptx_kernel void @ptx()
declare ptx_device void @device()
declare spir_kernel void @spir()
declare coldcc void @cold()
declare fastcc float @fast(float)
declare void @image(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 2), target("spirv.Event")) ; from 19
declare void @llvm.experimental.noalias.scope.decl(metadata)
declare void @llvm.assume(i1)
declare float @llvm.experimental.constrained.fadd.f32(float, float, metadata, metadata)
declare i1 @llvm.is.constant.i32(i32)
declare void @llvm.lifetime.start.p5(i64 immarg, ptr addrspace(5)) ; before 22

declare void @sret(ptr sret(%struct.S) noalias, ptr byval(i32) alignstack(8), ptr byref(i8), ptr nest, ptr nocapture readonly, ptr writeonly nofree, ptr readnone)
declare inreg nonnull align 8 dereferenceable(4) ptr @results(ptr returned noundef dereferenceable_or_null(16))
declare void @a0() alwaysinline inlinehint minsize nobuiltin noduplicate noimplicitfloat nonlazybind noredzone noreturn nounwind optsize returns_twice
declare void @a1() naked noinline optnone cold convergent norecurse speculatable strictfp willreturn nofree nosync nomerge null_pointer_is_valid
declare ptr @a2(i32, i32) mustprogress nocallback hot allocsize(1) alignstack(16) "key" "a"="b c"
declare ptr @a3(i32, i32) allocsize(0, 1) argmemonly readonly
declare void @a4() inaccessiblememonly writeonly
declare void @a5() inaccessiblemem_or_argmemonly
declare void @a6() readnone ssp uwtable
declare void @a7() sspreq uwtable(sync)
declare void @a8() sspstrong
declare void @m0() optdebug memory(readwrite) ; from 19
declare void @m1() memory(read, argmem: none, inaccessiblemem: write) ; from 19
declare void @m2() nodivergencesource nocreateundeforpoison memory(errnomem: write, target_mem1: read) ; from 22
declare void @m3() memory(write, target_mem0: none, target_mem1: none) ; from 22
declare void @m4() memory(target_mem0: read, target_mem1: read) ; from 22
declare range(i8 -3, 7) i8 @ranges(ptr writable dead_on_unwind initializes((-4, 0), (8, 16)), i64 range(i64 0, -9223372036854775808), i1 range(i1 0, 1)) ; from 19
declare void @classes(float nofpclass(all), float nofpclass(nan inf), float nofpclass(snan ninf nzero nsub nnorm), float nofpclass(qnan pinf pzero psub pnorm), float nofpclass(zero sub norm)) ; from 19
declare void @captures(ptr captures(address) dead_on_return, ptr captures(ret: address, provenance), ptr captures(address_is_null, ret: address, read_provenance), ptr captures(provenance, ret: none)) ; from 22
declare void @dead(ptr dead_on_return(8)) ; from 23
declare void @d0() denormal_fpenv(float: preservesign) ; from 23
declare void @d1() denormal_fpenv(dynamic) ; from 23
declare void @d2() denormal_fpenv(positivezero|ieee, float: dynamic|preservesign) ; from 23

define amdgpu_kernel void @arithmetic(i32 %i, float %f, <2 x i32> %v, ptr %p, i1 %0) !tag !0 !other !1 {
  %v1 = add nuw i32 %i, 3
  %v2 = sub nsw i32 %i, 3
  %v3 = mul nuw nsw i32 %i, 3
  %v4 = udiv exact i32 %i, 3
  %v5 = sdiv exact i32 %i, 3
  %v6 = urem i32 %i, 3
  %v7 = srem i32 %i, 3
  %v8 = shl nsw i32 %i, 3
  %v9 = lshr exact i32 %i, 3
  %v10 = ashr exact i32 %i, 3
  %v11 = and i32 %i, 3
  %v12 = or i32 %i, 3
  %v13 = xor i32 %i, 3
  %v14 = or disjoint i32 %i, 1 ; from 19
  %v15 = fadd nnan float %f, 1.0
  %v16 = fsub ninf float %f, 1.0
  %v17 = fmul nsz float %f, 1.0
  %v18 = fdiv arcp float %f, 1.0
  %v19 = frem contract float %f, 1.0
  %v20 = fadd afn float %f, 1.0
  %v21 = fadd reassoc float %f, 1.0
  %v22 = fadd fast float %f, 1.0
  %v23 = fneg nsz float %f
  %v24 = freeze i32 %i
  %v25 = trunc i32 %i to i8
  %v26 = zext i32 %i to i64
  %v27 = sext i32 %i to i64
  %v28 = fptoui float %f to i8
  %v29 = fptosi float %f to i8
  %v30 = uitofp i32 %i to half
  %v31 = sitofp i32 %i to half
  %v32 = fptrunc float %f to half
  %v33 = fpext float %f to double
  %v34 = ptrtoint ptr %p to i64
  %v35 = inttoptr i32 %i to ptr
  %v36 = bitcast i32 %i to float
  %v37 = addrspacecast ptr %p to ptr addrspace(1)
  %v38 = trunc nuw i32 %i to i8 ; from 19
  %v39 = trunc nsw i32 %i to i8 ; from 19
  %v40 = zext nneg i32 %i to i64 ; from 19
  %v41 = uitofp nneg i32 %i to half ; from 19
  %v42 = getelementptr nusw i8, ptr %p, i32 %i ; from 19
  %v43 = getelementptr inbounds nuw i8, ptr %p, i32 %i ; from 19
  %v44 = fptrunc nnan float %f to half ; from 22
  %v45 = fpext afn float %f to double ; from 22
  %v46 = ptrtoaddr ptr %p to i64 ; from 22
  %v47 = icmp samesign ult i32 %i, 1 ; from 22
  %v48 = uitofp nsz nneg i32 %i to half ; from 23
  %v49 = uitofp fast i32 %i to half ; from 23
  %v50 = sitofp nsz i32 %i to half ; from 23
  %v51 = icmp eq i32 %i, 1
  %v52 = icmp ne i32 %i, 1
  %v53 = icmp ugt i32 %i, 1
  %v54 = icmp uge i32 %i, 1
  %v55 = icmp ult i32 %i, 1
  %v56 = icmp ule i32 %i, 1
  %v57 = icmp sgt i32 %i, 1
  %v58 = icmp sge i32 %i, 1
  %v59 = icmp slt i32 %i, 1
  %v60 = icmp sle i32 %i, 1
  %v61 = fcmp false float %f, 1.0
  %v62 = fcmp oeq float %f, 1.0
  %v63 = fcmp ogt float %f, 1.0
  %v64 = fcmp oge float %f, 1.0
  %v65 = fcmp olt float %f, 1.0
  %v66 = fcmp ole float %f, 1.0
  %v67 = fcmp one float %f, 1.0
  %v68 = fcmp ord float %f, 1.0
  %v69 = fcmp uno float %f, 1.0
  %v70 = fcmp ueq float %f, 1.0
  %v71 = fcmp ugt float %f, 1.0
  %v72 = fcmp uge float %f, 1.0
  %v73 = fcmp ult float %f, 1.0
  %v74 = fcmp ule float %f, 1.0
  %v75 = fcmp une float %f, 1.0
  %v76 = fcmp true float %f, 1.0
  %v77 = fcmp nnan oeq float %f, %f
  %v78 = select ninf i1 %0, float %f, float 2.0
  %v79 = extractelement <2 x i32> %v, i8 1
  %v80 = insertelement <2 x i32> %v, i32 %i, i64 1
  %v81 = shufflevector <2 x i32> %v, <2 x i32> <i32 7, i32 7>, <3 x i32> <i32 3, i32 undef, i32 0>
  %v82 = extractvalue %struct.S zeroinitializer, 1, 0
  %v83 = insertvalue %struct.S poison, float %f, 1, 1
  %v84 = alloca i8, align 64, addrspace(5)
  %v85 = alloca %struct.S, i32 %i, addrspace(5)
  %v86 = alloca i8, i64 1, addrspace(5)
  %v87 = getelementptr i8, ptr %p, <2 x i32> %v
  %v88 = getelementptr inbounds %struct.S, ptr %p, i32 %i, i32 1, i64 1
  %v89 = load volatile i32, ptr %p, align 2, !range !2, !tag !0
  %v90 = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  %v91 = load atomic i32, ptr %p unordered, align 4
  %v92 = cmpxchg weak ptr %p, i32 %i, i32 1 syncscope("singlethread") acq_rel monotonic, align 8
  %v93 = cmpxchg volatile ptr %p, i32 %i, i32 1 seq_cst seq_cst
  %v94 = va_arg ptr %p, i32
  %v95 = atomicrmw xchg ptr %p, i32 %i monotonic
  %v96 = atomicrmw add ptr %p, i32 %i monotonic
  %v97 = atomicrmw sub ptr %p, i32 %i monotonic
  %v98 = atomicrmw and ptr %p, i32 %i monotonic
  %v99 = atomicrmw nand ptr %p, i32 %i monotonic
  %v100 = atomicrmw or ptr %p, i32 %i monotonic
  %v101 = atomicrmw xor ptr %p, i32 %i monotonic
  %v102 = atomicrmw max ptr %p, i32 %i monotonic
  %v103 = atomicrmw min ptr %p, i32 %i monotonic
  %v104 = atomicrmw umax ptr %p, i32 %i monotonic
  %v105 = atomicrmw umin ptr %p, i32 %i monotonic
  %v106 = atomicrmw volatile fadd ptr %p, float %f syncscope("workgroup") release, align 8
  %v107 = atomicrmw volatile fsub ptr %p, float %f syncscope("workgroup") release, align 8
  %v108 = atomicrmw volatile fmax ptr %p, float %f syncscope("workgroup") release, align 8
  %v109 = atomicrmw volatile fmin ptr %p, float %f syncscope("workgroup") release, align 8
  %v110 = atomicrmw uinc_wrap ptr %p, i32 %i monotonic ; from 19
  %v111 = atomicrmw udec_wrap ptr %p, i32 %i monotonic ; from 19
  %v112 = atomicrmw usub_cond ptr %p, i32 %i monotonic ; from 22
  %v113 = atomicrmw usub_sat ptr %p, i32 %i monotonic ; from 22
  %v114 = atomicrmw fmaximum ptr %p, float %f monotonic ; from 22
  %v115 = atomicrmw fminimum ptr %p, float %f monotonic ; from 22
  store volatile i32 %i, ptr %p, align 1
  store atomic float %f, ptr %p syncscope("agent") release, align 4
  fence syncscope("workgroup") acq_rel
  %r = tail call spir_func signext i8 (i16, ...) @variadic(i16 zeroext 1, i32 %i, ptr byval(i8) @opaque) #0
  %s = notail call nnan fastcc float @fast(float %f) builtin
  call void %p()
  %t = call i32 asm sideeffect alignstack "op $0, $1", "=v,v"(i32 %i), !srcloc !2
  call void asm inteldialect unwind "", "*m"(ptr elementtype(i32) %p)
  call void @llvm.assume(i1 true) [ "align"(ptr %p, i32 4), "nonnull"(ptr %p) ]
  call void @llvm.experimental.noalias.scope.decl(metadata !4)
  ret void
}

define internal fastcc float @tail(float) strictfp {
  %sum = call float @llvm.experimental.constrained.fadd.f32(float %0, float %0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %r = musttail call fastcc float @fast(float %sum) strictfp
  ret float %r
}

; Its blocks are out of order, so that values are used before they are defined.
define linkonce_odr dso_local i32 @flow(i1 %c, i32 %n) unnamed_addr comdat($any) {
entry:
  br label %define
use:
  %sum = add i32 %late, %late
  store i32 %late, ptr %address
  %chosen = select i1 %test, i32 %late, i32 0
  %call = call i1 @llvm.is.constant.i32(i32 %late)
  br i1 %test, label %loop, label %0
loop:
  %i = phi i32 [ %sum, %use ], [ %next, %loop ], [ %next, %loop ]
  %x = phi nsz float [ 1.0, %use ], [ %x, %loop ], [ %x, %loop ]
  %next = add i32 %i, 1
  switch i32 %late, label %end [ i32 1, label %loop
                                 i32 -2, label %loop ], !llvm.loop !3
0:
  unreachable
end:
  ret i32 %late
define:
  %late = mul i32 %n, %n
  %address = inttoptr i32 %n to ptr
  %test = icmp eq i32 %n, 0
  br label %use
}

attributes #0 = { "on"="a variable or call" }

!named = !{!0, !1, !7}
!empty = !{}
!0 = !{!"text", !"", i32 1, null, ptr @flow, !1}
!1 = distinct !{!0, float 1.0}
!2 = !{i32 0, i32 10}
!3 = distinct !{!3, !{!"llvm.loop.mustprogress"}}
!4 = !{!5}
!5 = distinct !{!5, !6, !"scope"}
!6 = distinct !{!6}
!7 = !{!8}
!8 = !{!7}
