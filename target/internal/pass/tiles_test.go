package pass

import (
	"fmt"
	"strings"
	"testing"
)

// SPIR-V and optimised objects have their counters in phis, where clang's own IR has variables.
func TestTilesWithCountersInPhis(t *testing.T) {
	const kernel = `
define ptx_kernel void @k(ptr %%p, i32 %%n) {
entry:
  %%tile = alloca [40 x i32]
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%loop ]
  %%cell = getelementptr [40 x i32], ptr %%tile, i32 0, i32 %s
  store i32 %%n, ptr %%cell
  %%next = add i32 %%i, 1
  %%more = icmp slt i32 %%next, %s
  br i1 %%more, label %%loop, label %%done
done:
  %%first = load i32, ptr %%tile
  store i32 %%first, ptr %%p
  ret void
}`
	o := lowering(t, "sm_80")
	o.UnrollTiles = true
	for _, c := range []struct {
		index, bound string
		want         bool
	}{{"%i", "40", true}, {"3", "40", false}, {"%n", "40", false}, {"%i", "%n", false}, {"%i", "5000", false}} {
		got, err := prepare(fmt.Sprintf(kernel, c.index, c.bound), o)
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(got, unrollEnable) != c.want {
			t.Errorf("with the index %s and the bound %s, want a hint to be %t in:\n%s", c.index, c.bound, c.want, got)
		}
	}
}
