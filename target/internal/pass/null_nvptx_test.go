package pass

import "testing"

// Clang 19 writes this null, which is also the address of the first local variable.
func TestALocalNullIsNotAddressZero(t *testing.T) {
	const text = `target triple = "nvptx64-nvidia-cuda"
define void @f(ptr addrspace(3) %p, ptr %out) {
  %is = icmp eq ptr addrspace(3) %p, null
  store i1 %is, ptr %out
  ret void
}
`
	wantParts(t, optimised(t, text, lowering(t, "sm_80"), "instcombine"), "%p, addrspacecast (ptr null to ptr addrspace(3))")
}
