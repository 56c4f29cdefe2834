package transform

import "github.com/tricc/tricc/target/internal/ir"

// KeepExports makes private all that a module defines, but for its kernels, the variables of a host, and
// the symbols that are wanted. The optimiser keeps those, though nothing in the module may use them.
func KeepExports(text string, wanted map[string]bool) (string, error) {
	m, err := ir.ParseAs(text, ir.StubUnsupported)
	if err != nil {
		return "", err
	}
	settle := func(s *ir.Symbol) {
		switch {
		case s.Linkage.IsLocal(), s.IsIntrinsic(), s.Linkage == ir.AvailableExternally:
		case !wanted[s.Name]:
			s.Linkage, s.DSOLocal, s.Visibility, s.DLLStorage, s.Comdat = ir.Internal, false, "", "", nil
		case s.Linkage == ir.LinkOnce:
			s.Linkage = ir.WeakAny
		case s.Linkage == ir.LinkOnceODR:
			s.Linkage = ir.WeakODR
		}
	}
	for _, fn := range m.Functions {
		if fn.Blocks != nil && !fn.IsKernel() {
			settle(&fn.Symbol)
		}
	}
	for _, g := range m.Globals {
		if g.Init != nil && !g.ExternallyInitialized {
			settle(&g.Symbol)
		}
	}
	return ir.Print(m), nil
}
