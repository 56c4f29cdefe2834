package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// internalize lets the optimiser drop a function once it is inlined. It also gives a plain
// "inline" function a body of its own, where C99 would have it defined in some other file.
func (m module) internalize() {
	// With no kernel nothing at all would be left, which helps nobody who wants to look.
	m.Whole = m.Whole && len(m.Kernels()) > 0
	for _, fn := range m.Functions {
		if fn.Blocks != nil && !fn.IsKernel() && (fn.Linkage == ir.AvailableExternally || m.Whole && !fn.Linkage.IsLocal()) {
			fn.Linkage, fn.DSOLocal, fn.Visibility, fn.DLLStorage = ir.Internal, false, "", ""
		}
	}
}

// eliminateDeadSymbols deletes here what the optimiser would first have to parse, and at -O0 would keep.
func (m module) eliminateDeadSymbols() {
	graph := m.SymbolGraph()
	roots := graph[nil]
	isExported := func(s *ir.Symbol) bool { return !m.Whole && !s.Linkage.IsLocal() }
	for _, g := range m.Globals {
		// LLVM reads lists such as llvm.used, and a host looks up by name what it initialises.
		if g.IsIntrinsic() || g.ExternallyInitialized || g.Init != nil && isExported(&g.Symbol) {
			roots = append(roots, &g.Symbol)
		}
	}
	for _, fn := range m.Functions {
		if fn.Blocks != nil && (fn.IsKernel() || isExported(&fn.Symbol)) {
			roots = append(roots, &fn.Symbol)
		}
	}
	live := graph.Reach(roots)
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return live[&g.Symbol] == nil })
	m.Functions = slices.DeleteFunc(m.Functions, func(fn *ir.Function) bool { return live[&fn.Symbol] == nil })
}

// dropUnusedDeclarations is for those whose calls have been replaced. Without the optimiser, AMD's linker would want them defined.
func (m module) dropUnusedDeclarations() {
	m.dropUnused(func(v ir.Value) bool {
		fn, ok := v.(*ir.Function)
		return ok && fn.Blocks == nil
	})
}

// dropUnused deletes those of some declarations and local variables that nothing refers to.
func (m module) dropUnused(isCandidate func(ir.Value) bool) {
	used := map[ir.Value]bool{}
	m.Rewrite(func(v ir.Value) ir.Value {
		if isCandidate(v) {
			used[v] = true
		}
		return v
	})
	m.Functions = slices.DeleteFunc(m.Functions, func(fn *ir.Function) bool { return isCandidate(fn) && !used[fn] })
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return isCandidate(g) && !used[g] && g.Linkage.IsLocal() })
}
