package writer

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tricc/tricc/target/internal/ir"
)

// No runtime builds so many blocks in a test's time, so each path is followed here.
func TestSplitJoinsKeepsEachPathsValue(t *testing.T) {
	const n = 40000
	var cases, blocks, values strings.Builder
	for i := range n {
		fmt.Fprintf(&cases, "i32 %d, label %%b%[1]d\n", i)
		fmt.Fprintf(&blocks, "b%d: br label %%end\n", i)
		fmt.Fprintf(&values, "[%d, %%b%[1]d], ", i)
	}
	m, err := ir.Parse(fmt.Sprintf("define i32 @f(i32 %%v) { e: switch i32 %%v, label %%end [%s] %s end: %%r = phi i32 %s [-1, %%e] ret i32 %%r }", &cases, &blocks, &values))
	if err != nil {
		t.Fatal(err)
	}
	fn := m.Functions[0]
	splitSwitches(fn)
	splitJoins(fn)
	if err := ir.Verify(m); err != nil {
		t.Fatal(err)
	}
	paths := 0
	for part := range fn.Blocks[n+1].Insts[0].Incoming() {
		if operands := len(part.(*ir.Inst).Operands); operands > longestList {
			t.Errorf("a phi has %d operands", operands)
		}
		for v, from := range part.(*ir.Inst).Incoming() {
			if value, _ := ir.IntValue(v); value >= 0 && from.Name != fmt.Sprint("b", value) {
				t.Fatalf("%s gives %d", from.Name, value)
			}
			paths++
		}
	}
	if paths != n+1 {
		t.Errorf("%d paths are left", paths)
	}
}
