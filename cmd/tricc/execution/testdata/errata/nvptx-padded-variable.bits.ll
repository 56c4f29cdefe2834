; build: -march=sm_80
; run: 1 -> 6 0x201 0xfffffe 0x321 0x12345678
target triple = "nvptx64-nvidia-cuda"

@bits = internal addrspace(1) constant [2 x <4 x i1>] [<4 x i1> <i1 1, i1 0, i1 0, i1 1>, <4 x i1> <i1 0, i1 1, i1 1, i1 0>]
@mask = internal addrspace(1) constant { i8, <10 x i1> } { i8 7, <10 x i1> <i1 1, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 0, i1 1> }
@odd = internal addrspace(1) constant [2 x i24] [i24 5, i24 -2]
@nibbles = internal addrspace(1) constant [2 x <3 x i4>] [<3 x i4> zeroinitializer, <3 x i4> <i4 1, i4 2, i4 3>]
@wide = internal addrspace(1) constant [2 x i96] [i96 -1, i96 305419896]

define ptx_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %i = load i32, ptr addrspace(1) %in
  %a = getelementptr i8, ptr addrspace(1) @bits, i32 %i
  %a1 = load i8, ptr addrspace(1) %a
  %a2 = zext i8 %a1 to i32
  %b = getelementptr i16, ptr addrspace(1) @mask, i32 %i
  %b1 = load i16, ptr addrspace(1) %b
  %b2 = zext i16 %b1 to i32
  %c = getelementptr i24, ptr addrspace(1) @odd, i32 %i
  %c1 = load i24, ptr addrspace(1) %c
  %c2 = zext i24 %c1 to i32
  %d = getelementptr i16, ptr addrspace(1) @nibbles, i32 %i
  %d1 = load i16, ptr addrspace(1) %d
  %d2 = zext i16 %d1 to i32
  %e = getelementptr i96, ptr addrspace(1) @wide, i32 %i
  %e1 = load i32, ptr addrspace(1) %e
  %r0 = insertvalue [5 x i32] poison, i32 %a2, 0
  %r1 = insertvalue [5 x i32] %r0, i32 %b2, 1
  %r2 = insertvalue [5 x i32] %r1, i32 %c2, 2
  %r3 = insertvalue [5 x i32] %r2, i32 %d2, 3
  %r4 = insertvalue [5 x i32] %r3, i32 %e1, 4
  store [5 x i32] %r4, ptr addrspace(1) %out
  ret void
}
