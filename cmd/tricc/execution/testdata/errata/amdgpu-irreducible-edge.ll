; build: -mcpu=gfx942 -O0
; run: 0 0 -> 8
; run: 1 0 -> 7
; Both blocks are entries of the cycle, and each is a loop of its own. The count of steps is in memory, where it is safe.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out) {
start:
  %steps = getelementptr i32, ptr addrspace(1) %in, i64 1
  %first = load i32, ptr addrspace(1) %in
  %skip = icmp ne i32 %first, 0
  br i1 %skip, label %by3, label %by1
by1:
  %a = phi i32 [ 0, %start ], [ %a.next, %by1 ], [ %b.next, %again ]
  %a.next = add i32 %a, 1
  %a.step = atomicrmw add ptr addrspace(1) %steps, i32 1 monotonic
  %a.stays = icmp eq i32 %a.step, 0
  br i1 %a.stays, label %by1, label %by3
by3:
  %b = phi i32 [ 1, %start ], [ %a.next, %by1 ], [ %b.next, %by3 ]
  %b.next = add i32 %b, 3
  %b.step = atomicrmw add ptr addrspace(1) %steps, i32 1 monotonic
  %b.odd = trunc i32 %b.step to i1
  br i1 %b.odd, label %again, label %by3
again:
  %more = icmp eq i32 %b.step, 99
  br i1 %more, label %by1, label %end
end:
  store i32 %b.next, ptr addrspace(1) %out
  ret void
}
