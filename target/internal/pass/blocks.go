package pass

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// forgetBlockFunctions takes from the literal of each block the address of its function, which SPIR-V
// cannot hold. Nothing reads it: in OpenCL a block is constant, and so clang calls the function by its name.
func (m module) forgetBlockFunctions() {
	forget := func(slot *ir.Value) {
		v := *slot
		for cast := ir.Definition(v); cast != nil && (cast.Op == ir.OpAddrSpaceCast || cast.Op == ir.OpBitCast); cast = ir.Definition(v) {
			if _, isConstant := v.(*ir.Const); !isConstant {
				return
			}
			v = cast.Operands[0]
		}
		if fn, ok := v.(*ir.Function); ok && fn.Linkage.IsLocal() && strings.Contains(fn.Name, "_block_invoke") {
			*slot = ir.NewZero((*slot).Type())
		}
	}
	for _, g := range m.Globals {
		if literal, ok := g.Init.(*ir.Const); ok && strings.HasPrefix(g.Name, "__block_literal_global") {
			for i := range literal.Elems {
				forget(&literal.Elems[i])
			}
		}
	}
	for _, in := range m.Instructions() {
		if in.Op == ir.OpStore {
			forget(&in.Operands[0])
		}
	}
}
