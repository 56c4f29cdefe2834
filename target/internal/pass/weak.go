package pass

import "github.com/tricc/tricc/target/internal/ir"

func (m module) weakenExports() {
	weaken := func(s *ir.Symbol, isDefined bool) {
		if m.Weak && isDefined && s.Linkage == ir.External {
			s.Linkage = ir.WeakODR
		}
	}
	for _, g := range m.Globals {
		weaken(&g.Symbol, g.Init != nil)
	}
	for _, fn := range m.Functions {
		weaken(&fn.Symbol, fn.Blocks != nil)
	}
}
