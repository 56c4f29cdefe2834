; Modules with typed pointers, as clang 15 writes for SPIR-V. A comment of four dashes starts the next.
%opencl.image2d_t = type opaque
%struct.List = type { i32, %struct.List* }
%struct.Odd = type { i8, %struct.Odd* }
%struct.Ping = type { %struct.Pong*, %struct.Empty }
%struct.Pong = type { %struct.Ping*, i64 }
%struct.Empty = type {}
%struct.Later = type opaque

@table = external global [0 x i32]
@changes = weak global i16 1
@llvm.used = appending global [1 x i8*] [i8* bitcast (%struct.Odd* @odd to i8*)], section "llvm.metadata"
@odd = internal global %struct.Odd zeroinitializer

declare void @walk(%struct.List*, %struct.Ping*, %struct.Later*, %opencl.image2d_t addrspace(1)*)
declare i32 @mistyped(i8*)
define i16* @caller(%struct.List* %l, %struct.Ping* %p, %struct.Later* %o, %opencl.image2d_t addrspace(1)* %i) {
  call void @walk(%struct.List* %l, %struct.Ping* %p, %struct.Later* %o, %opencl.image2d_t addrspace(1)* %i)
  %n = call i32 @mistyped(i8* null)
  %at = getelementptr [0 x i32], [0 x i32]* @table, i32 0, i32 %n
  store i32 %n, i32* %at
  ret i16* @changes
}
; ----
define void @mentionsNoPointer() {
  %unused = alloca i32
  call void asm "", ""()
  ret void
}
; ----
%opencl.image2d_t = type opaque
%struct.List = type { i32, %struct.List* }
%struct.Odd = type { i16, %struct.Odd* }
%struct.Ping = type { %struct.Pong*, %struct.Empty }
%struct.Pong = type { %struct.Ping*, i64 }
%struct.Empty = type {}
%struct.Later = type { float, %struct.Later* }

@table = global [2 x i32] [i32 1, i32 2]
@changes = global i64 2
@llvm.used = appending global [1 x i8*] [i8* bitcast (%struct.Odd* @odd to i8*)], section "llvm.metadata"
@odd = internal global %struct.Odd zeroinitializer

define void @walk(%struct.List* %l, %struct.Ping* %p, %struct.Later* %o, %opencl.image2d_t addrspace(1)* %i) { ret void }
define i32 @mistyped(float* %p) { ret i32 0 }
