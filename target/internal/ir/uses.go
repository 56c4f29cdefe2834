package ir

import "slices"

// ReplaceUses replaces each key of the map by its value, wherever the module uses it.
// A value that is itself a key is replaced in turn, so the map must have no cycle.
func (m *Module) ReplaceUses(with map[Value]Value) {
	if len(with) > 0 {
		m.Rewrite(replacer(with))
	}
}

// ReplaceUses is [Module.ReplaceUses] for the instructions of one function.
func (f *Function) ReplaceUses(with map[Value]Value) {
	if len(with) > 0 {
		f.Rewrite(replacer(with))
	}
}

// ReplaceSymbols is [Module.ReplaceUses] for variables, aliases and functions, which it also removes.
func (m *Module) ReplaceSymbols(with map[Value]Value) {
	m.Globals = slices.DeleteFunc(m.Globals, func(g *Global) bool { return with[g] != nil })
	m.Functions = slices.DeleteFunc(m.Functions, func(f *Function) bool { return with[f] != nil })
	m.ReplaceUses(with)
}

func replacer(with map[Value]Value) func(Value) Value {
	// Each chain is followed once, or a long one with many uses would take quadratic time.
	ends := map[Value]Value{}
	var chain []Value
	return func(v Value) Value {
		chain = chain[:0]
		for next := with[v]; next != nil && next != v; next = with[v] {
			if end := ends[v]; end != nil {
				v = end
				break
			}
			if chain = append(chain, v); len(chain) > len(with) {
				panic("ir: the replacements form a cycle")
			}
			v = next
		}
		for _, link := range chain {
			ends[link] = v
		}
		return v
	}
}

// Rewrite puts what change returns in the place of every use of a value: in operands, initial
// values and metadata. Where change returns a constant or node that it was given, Rewrite goes on
// to the values in it, and changes those in place.
func (m *Module) Rewrite(change func(Value) Value) { m.rewrite(func(*Symbol) {}, change) }

// rewrite calls enter before the uses in each symbol, and with nil before those in shared metadata.
func (m *Module) rewrite(enter func(*Symbol), change func(Value) Value) {
	r := rewriter{change: change, shared: &nodeQueue{}}
	r.shared.addNamed(m)
	for _, g := range m.Globals {
		enter(&g.Symbol)
		r.use(&g.Init)
		r.shared.addAttached(g.Meta)
	}
	for _, f := range m.Functions {
		enter(&f.Symbol)
		r.function(f)
		r.shared.addAttached(f.Meta)
	}
	enter(nil)
	r.shared.drain(func(n *Node) { r.uses(n.Elems) })
}

// Rewrite is [Module.Rewrite] for the instructions of one function. It does not enter the
// metadata that functions can share.
func (f *Function) Rewrite(change func(Value) Value) { rewriter{change: change}.function(f) }

type rewriter struct {
	change func(Value) Value
	shared *nodeQueue // nil to leave shared nodes alone
}

func (r rewriter) function(f *Function) {
	for _, b := range f.Blocks {
		for _, in := range b.Insts {
			r.uses(in.Operands)
			if in.Call != nil {
				for _, bundle := range in.Call.Bundles {
					r.uses(bundle.Operands)
				}
			}
			for _, record := range in.Records {
				r.uses(record.Elems)
			}
			if r.shared != nil {
				r.shared.addAttached(in.Meta)
			}
		}
	}
}

func (r rewriter) uses(values []Value) {
	for i := range values {
		r.use(&values[i])
	}
}

func (r rewriter) use(slot *Value) {
	old := *slot
	if old == nil {
		return
	}
	if *slot = r.change(old); *slot != old {
		return
	}
	switch v := old.(type) {
	case *Const:
		r.uses(v.Parts())
	case *Node:
		if v.isLocal() {
			r.uses(v.Elems)
		} else if r.shared != nil {
			r.shared.add(v)
		}
	}
}
