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

// Calls yields each call, after the function that makes it.
func (m *Module) Calls() iter.Seq2[*Function, *Inst] {
	return func(yield func(*Function, *Inst) bool) {
		for f, in := range m.Instructions() {
			if in.Op == OpCall && !yield(f, in) {
				return
			}
		}
	}
}

// Rebuild replaces each instruction of a function by those that write appends to the list of its block.
func (f *Function) Rebuild(write func(list []*Inst, in *Inst) []*Inst) {
	for _, b := range f.Blocks {
		list := make([]*Inst, 0, len(b.Insts))
		for _, in := range b.Insts {
			list = write(list, in)
		}
		b.Insts = list
	}
}

// Prepend puts instructions at the start of a function, which needs a body only if there are any.
func (f *Function) Prepend(insts []*Inst) {
	if len(insts) > 0 {
		f.Blocks[0].Insts = append(insts, f.Blocks[0].Insts...)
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
