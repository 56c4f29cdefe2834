package ir

import "iter"

// Instructions yields those of all blocks.
func (f *Function) Instructions() iter.Seq[*Inst] {
	return func(yield func(*Inst) bool) {
		for _, b := range f.Blocks {
			for _, in := range b.Insts {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Instructions yields each instruction, after the function that has it.
func (m *Module) Instructions() iter.Seq2[*Function, *Inst] {
	return func(yield func(*Function, *Inst) bool) {
		for _, f := range m.Functions {
			for in := range f.Instructions() {
				if !yield(f, in) {
					return
				}
			}
		}
	}
}

// A SymbolGraph has the symbols that each one's body or initial value names, in order and with repeats.
// Under nil are those that shared metadata names.
type SymbolGraph map[*Symbol][]*Symbol

// SymbolGraph returns the module's.
func (m *Module) SymbolGraph() SymbolGraph {
	graph := SymbolGraph{}
	var user *Symbol
	m.rewrite(func(s *Symbol) { user = s }, func(v Value) Value {
		switch v := v.(type) {
		case *Global:
			graph[user] = append(graph[user], &v.Symbol)
		case *Function:
			graph[user] = append(graph[user], &v.Symbol)
		}
		return v
	})
	return graph
}

// Reach maps some roots, and all that they lead to, to the first root that reaches each.
func (g SymbolGraph) Reach(roots []*Symbol) map[*Symbol]*Symbol {
	first := map[*Symbol]*Symbol{}
	for _, root := range roots {
		for pending := []*Symbol{root}; len(pending) > 0; {
			s := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if first[s] == nil {
				first[s], pending = root, append(pending, g[s]...)
			}
		}
	}
	return first
}
