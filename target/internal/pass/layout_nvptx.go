package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// checkShortPointers looks at IR whose layout has 32 bits for some pointers, as Triton's does. The code
// generator gives them all one width, which is harmless until one lies in memory.
func (m module) checkShortPointers() error {
	const lastSpace = 5 // LLVM itself has short pointers for those that follow
	isShort := func(space int) bool { return space <= lastSpace && m.Layout.PointerBits(space) != m.Target.PointerBits }
	if !slices.ContainsFunc([]int{m.Target.Spaces.Local, m.Target.Spaces.Constant, lastSpace}, isShort) {
		return nil
	}
	known := map[*ir.Type]bool{}
	var holds func(t *ir.Type) bool
	holds = func(t *ir.Type) bool {
		if t == nil || t.Kind == ir.PointerKind {
			return t != nil && isShort(t.Space)
		}
		if _, seen := known[t]; !seen {
			known[t] = holds(t.Elem) || slices.ContainsFunc(t.Fields, holds)
		}
		return known[t]
	}
	for fn, in := range m.Instructions() {
		if in.Op == ir.OpLoad && holds(in.Typ) || in.Op == ir.OpStore && holds(in.Operands[0].Type()) || in.Op == ir.OpGetElementPtr && holds(in.Elem) {
			return fmt.Errorf("function %s keeps a pointer in memory that its data layout makes short, and tricc gives all pointers %d bits; keep it as an integer, or as a generic pointer",
				builtins.SourceName(fn.Name), m.Target.PointerBits)
		}
	}
	return nil
}
