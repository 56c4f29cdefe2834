; Only an annotation makes it a kernel.
; build: -march=sm_80
; releases: 15 19 22 23
; run: 41 -> 41
target triple = "nvptx64-nvidia-cuda"
define void @k(ptr addrspace(4) %c, ptr addrspace(1) %o) {
  %v = load i32, ptr addrspace(4) %c
  store i32 %v, ptr addrspace(1) %o
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{ptr @k, !"kernel", i32 1}
