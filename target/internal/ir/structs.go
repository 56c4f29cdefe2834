package ir

import (
	"slices"
	"strings"
)

// UsedStructs returns the identified structs that a module's symbols and metadata name, in the order in
// which they are met. It does not see those in the text of an opaque instruction.
func (m *Module) UsedStructs() (structs []*Type) {
	met := map[*Type]bool{}
	var add func(t *Type)
	add = func(t *Type) {
		if t == nil || t.Elem == nil && t.Fields == nil && !t.Identified || t.Kind == VectorKind && t.Elem.Elem == nil || met[t] {
			return
		}
		met[t] = true
		if t.Identified {
			structs = append(structs, t)
		}
		add(t.Elem)
		for _, field := range t.Fields {
			add(field)
		}
	}
	addFrom := func(sets ...Attrs) {
		for _, attrs := range sets {
			for i := range attrs {
				add(attrs[i].Type)
			}
		}
	}
	for _, g := range m.Globals {
		add(g.Elem)
	}
	for _, f := range m.Functions {
		add(f.Sig)
		for _, param := range f.Params {
			addFrom(param.Attrs)
		}
		for in := range f.Instructions() {
			add(in.Typ)
			add(in.Elem)
			if in.Call != nil {
				addFrom(in.Call.ArgAttrs...)
			}
		}
	}
	m.Rewrite(func(v Value) Value {
		if c, ok := v.(*Const); ok {
			add(c.Typ)
			if c.Expr != nil {
				add(c.Expr.Elem)
			}
		}
		return v
	})
	return structs
}

// RenumberStructs puts the identified structs in the order of their first uses, and numbers namesakes likewise.
func (m *Module) RenumberStructs() {
	places := map[*Type]int{}
	for i, t := range m.UsedStructs() {
		places[t] = i
	}
	slices.SortStableFunc(m.Types.Structs, func(a, b *Type) int { return places[a] - places[b] })
	m.Types.names = nil
	for _, t := range m.Types.Structs {
		if stem, isNumbered := strings.CutSuffix(strings.TrimRight(t.Name, "0123456789"), "."); isNumbered && stem != "" {
			t.Name = stem
		}
		if t.Name != "" {
			t.Name = m.Types.names.claim(t.Name)
		}
	}
}
