package pass

import (
	"strings"
	"testing"
)

func TestDropsOnlyLTOFlags(t *testing.T) {
	text, err := prepare(`
		define ptx_kernel void @k() { ret void }
		!llvm.module.flags = !{!0, !1}
		!0 = !{i32 1, !"EnableSplitLTOUnit", i32 0}
		!1 = !{i32 1, !"wchar_size", i32 4}`, lowering(t, "sm_80"))
	if err != nil || strings.Contains(text, "LTO") || !strings.Contains(text, "wchar_size") {
		t.Errorf("%v in:\n%s", err, text)
	}
}
