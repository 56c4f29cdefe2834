package ir

import (
	"strings"
	"testing"
)

func TestSkipDead(t *testing.T) {
	const others = `
@table = constant ptr @listed
define void @listed() { ret void }
define void @dead() { ; }
  call void asm "}", ""() /* } */
  indirectbr ptr null, [{ }]
}
define void @helper(i32 %0, { i32 } %named) { call void @0(i32 %0) ret void }
define void @0(i32) { call void @helper(i32 %0, { i32 } undef) ret void }
define void @noted() { ret void }
!notes = !{!0}
!0 = !{ptr @noted}
`
	const body = " void @k() { call void @helper(i32 1, { i32 } undef) ret void }\n"
	for _, kernel := range []string{"define spir_kernel" + body, "define" + body + `!nvvm.annotations = !{!{ptr @k, !"kernel", i32 1}}`} {
		m, err := ParseAs(others+kernel, SkipDead)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		for _, f := range m.Functions {
			names = append(names, f.Name)
		}
		if got := strings.Join(names, ","); got != "listed,helper,,noted,k" {
			t.Errorf("got %s", got)
		}
	}
	if _, err := ParseAs(others, SkipDead); err == nil || !strings.Contains(err.Error(), "line 6: indirectbr") {
		t.Errorf("without a kernel, got %v", err)
	}
}
