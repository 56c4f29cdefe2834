package transform

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/bitcode"
	"github.com/tricc/tricc/target/internal/ir"
)

// KeepExports makes private all that a module defines, but for its kernels, the variables of a host, and
// the symbols that some machine code names. The optimiser keeps those, though nothing in the module may use them.
func KeepExports(text string, t target.Target, named []bitcode.Symbol) (string, error) {
	m, err := ir.ParseAs(text, ir.StubUnsupported)
	if err != nil {
		return "", err
	}
	wanted, imported := map[string]bool{}, map[string]bool{}
	for _, s := range named {
		wanted[s.Name], imported[s.Name] = true, imported[s.Name] || !s.Defined
	}
	// Beside other kernels, a main function is the host's.
	if slices.ContainsFunc(named, func(s bitcode.Symbol) bool { return s.Kernel }) {
		for _, k := range m.Kernels() {
			if k.Name == target.MainKernel {
				m.Demote(k)
			}
		}
	}
	if err := checkLocalVariables(m, t, imported); err != nil {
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

// checkLocalVariables refuses one that is used for a kernel elsewhere. The code generator would give it no place, and trap.
func checkLocalVariables(m *ir.Module, t target.Target, imported map[string]bool) error {
	var roots []*ir.Symbol
	for _, fn := range m.Functions {
		if imported[fn.Name] && !fn.IsKernel() {
			roots = append(roots, &fn.Symbol)
		}
	}
	users := m.SymbolGraph().Reach(roots)
	for _, g := range m.Globals {
		if user := users[&g.Symbol]; user != nil && g.Typ.Space == t.Spaces.Local {
			return fmt.Errorf("machine code calls %s, which needs %s in local memory, and a kernel's is laid out when it is compiled; link the caller's source or bitcode instead",
				Demangle(user.Name), Demangle(g.Name))
		}
	}
	return nil
}
