package ir

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestUnknownInstructionsPassThrough(t *testing.T) {
	m, err := Parse(`%S = type { i32 }
define i32 @f(i32 %x) {
  %1 = add i32 %x, 1
  call void @g()
  prefetch cold ptr @g, { i32 } { i32 1 } ; not @f
  %unused = peek %S, i32 %1, metadata !7, !note !8
  %2 = frobnicate nice i32 %1, 3
  ret i32 %2
}
declare void @g()
!7 = !{i32 7}
!8 = !{i32 8}
`)
	if err != nil {
		t.Fatal(err)
	}
	f, entry := m.Functions[0], m.Functions[0].Blocks[0]
	if in := entry.Insts[4]; in.Opcode() != "frobnicate" || in.Typ != I32 {
		t.Errorf("got %s of type %s", in.Opcode(), in.Typ)
	}
	f.ReplaceUses(map[Value]Value{entry.Insts[0]: f.Params[0]})
	entry.Insts, m.Functions[1].Name = entry.Insts[1:], "h"
	if err := Verify(m); err != nil {
		t.Error(err)
	}
	const want = `%S = type { i32 }

define i32 @f(i32 %x) {
  call void @h()
  prefetch cold ptr @h, { i32 } { i32 1 }
  %unused = peek %S, i32 %x, metadata !0, !note !1
  %1 = frobnicate nice i32 %x, 3
  ret i32 %1
}

declare void @h()

!0 = !{i32 7}
!1 = !{i32 8}
`
	if diff := cmp.Diff(want, Print(m)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestParseTripleReadsNoFurther(t *testing.T) {
	for text, want := range map[string]string{
		"; target triple = \"no\"\ntarget triple = \"spir64\"\ndefine {{{": "spir64",
		"define void @f() { ret void }\ntarget triple = \"spir\"":          "spir",
		`@s = constant [17 x i8] c"target triple = 1"`:                     "",
	} {
		if got, err := ParseTriple(text); got != want || err != nil {
			t.Errorf("got %q and %v for:\n%s", got, err, text)
		}
	}
}
