; Modules whose link must be llvm-link's. A comment of four dashes starts the next.
target triple = "nvptx64-nvidia-cuda"
module asm ".global .u32 first;"

%struct.S = type { i32, float }
%struct.Same = type { i64, %struct.S }
%struct.Later = type opaque
$group = comdat any
$big = comdat largest
$each = comdat nodeduplicate

@later = external global %struct.Later
@spaced = external global i32
@unsure = external constant i32
@kind = external global i8
@group = linkonce_odr global i32 1, comdat
@big = weak global [1 x i32] [i32 1], comdat
@each.a = weak global i32 1, comdat($each)
@.str = private constant [2 x i8] c"a\00"
@0 = private constant i32 10
@uses = global [9 x ptr] [ptr @later, ptr @spaced, ptr @unsure, ptr @kind, ptr @group, ptr @.str, ptr @0, ptr @hidden, ptr @aliased]
@llvm.used = appending global [1 x ptr] [ptr @kept], section "llvm.metadata"
@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @group }]

define internal void @start() comdat($group) {
  store i32 1, ptr @group
  ret void
}
define internal i32 @kept() { ret i32 1 }
define internal i32 @hidden() { ret i32 1 }
define i32 @overridden() { ret i32 1 }
declare i32 @aliased()
declare %struct.Same @byValue(%struct.S) #0
declare i32 @mistyped(i32)
define void @caller(ptr byval(%struct.S) align 4 %p) #1 !tag !20 {
entry:
  %s = load %struct.S, ptr %p, !tag !21
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %r = call %struct.Same @byValue(%struct.S %s) [ "tag"(i32 %i) ]
  %next = call i32 @mistyped(i32 %i)
  %c = call i1 asm sideeffect "setp.eq.s32 $0, $1, 0;", "=b,r"(i32 %next)
  br i1 %c, label %loop, label %end, !llvm.loop !22
end:
  ret void
}
attributes #0 = { nounwind "from"="declaration" }
attributes #1 = { convergent "from"="first" }

!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7, !9}
!list = !{!20, !21}
!0 = !{i32 1, !"error", !{i32 1, !"x"}}
!1 = !{i32 2, !"warning", [2 x i32] [i32 12, i32 9]}
!2 = !{i32 1, !"override", i32 1}
!3 = !{i32 5, !"append", !{i32 1, i32 2}}
!4 = !{i32 6, !"unique", !{i32 1, i32 2}}
!5 = !{i32 7, !"max", i32 1}
!6 = !{i32 8, !"min", i32 3}
!7 = !{i32 8, !"min of one", i32 3}
!9 = !{i32 4, !"overrides first", i32 1}
!20 = !{!"shared", i32 1}
!21 = !{ptr @mistyped, !20, null}
!22 = distinct !{!22, !20}
; ----
target triple = "nvptx64-nvidia-cuda"
module asm ".global .u32 second;"

%struct.S = type { i8 }
%class.Renamed = type { i32, float }
%struct.Same = type { i64, %class.Renamed }
%struct.Later = type { %struct.S, i16 }
$group = comdat any
$big = comdat largest
$each = comdat nodeduplicate

@later = global %struct.Later zeroinitializer
@spaced = addrspace(1) global i32 2
@unsure = external global i32
@group = linkonce_odr global i32 2, comdat
@big = weak global [2 x i32] [i32 2, i32 2], comdat
@each.b = weak global i32 2, comdat($each)
@.str = private constant [2 x i8] c"b\00"
@0 = private constant i32 20
@uses.b = global [4 x ptr] [ptr @unsure, ptr @group, ptr getelementptr (i8, ptr @.str, i64 1), ptr @0]
@llvm.used = appending global [2 x ptr] [ptr @kept, ptr @kind], section "llvm.metadata"
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @start, ptr @group }, { i32, ptr, ptr } { i32 2, ptr @kind, ptr null }]
@aliased = alias i32 (), ptr @overridden

define internal void @start() comdat($group) {
  store i32 2, ptr @group
  ret void
}
define internal i32 @kept() { ret i32 2 }
define i32 @hidden() { ret i32 2 }
define weak i32 @overridden() { ret i32 2 }
define void @kind() { ret void }
define %struct.Same @byValue(%class.Renamed %s) #0 {
  %r = insertvalue %struct.Same undef, %class.Renamed %s, 1
  ret %struct.Same %r
}
define float @mistyped(float %x) { ret float %x }
attributes #0 = { "from"="definition" }

!llvm.module.flags = !{!0, !1, !2, !3, !4, !5, !6, !7, !8, !9}
!list = !{!20, !21}
!other = !{!23}
!0 = !{i32 1, !"error", !{i32 1, !"x"}}
!1 = !{i32 2, !"warning", [2 x i32] [i32 11, i32 8]}
!2 = !{i32 4, !"override", i32 2}
!3 = !{i32 5, !"append", !{i32 2, i32 3}}
!4 = !{i32 6, !"unique", !{i32 2, i32 3}}
!5 = !{i32 7, !"max", i32 5}
!6 = !{i32 8, !"min", i32 2}
!7 = !{i32 1, !"new", i32 2}
!8 = !{i32 3, !"require", !{!"max", i32 5}}
!9 = !{i32 1, !"overrides first", i32 2}
!20 = !{!"shared", i32 1}
!21 = distinct !{!"own"}
!23 = !{!24}
!24 = !{!23, !20}
