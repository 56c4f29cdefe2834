package pass

import "github.com/tricc/tricc/target/internal/ir"

// followTraps keeps each trap from being the last instruction of a block that leads nowhere.
func (m module) followTraps() {
	trapping := map[*ir.Block]bool{}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if callee := in.Callee(); callee != nil && callee.Name == "llvm.trap" {
			trapping[b.block] = true
		}
		if in.Op == ir.OpUnreachable && trapping[b.block] {
			b.assembly("", "", ir.Void)
		}
		return nil
	})
}
