package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// fillNullArrays gives arrays of local and private pointers their null, which on AMD is -1. Clang
// clears them to 0.
func (m module) fillNullArrays() {
	for _, g := range m.Globals {
		g.Init = m.withNulls(g.Init)
	}
	sources := map[*ir.Type]*ir.Global{}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "memset") {
			return nil
		}
		args := in.Args()
		t := objectAt(args[0])
		filler, isKnown := ir.IntValue(args[1])
		size, _ := ir.IntValue(args[2])
		if t == nil || !isKnown || filler != 0 || size != m.Layout.Size(t) || !m.hasNarrowArray(t) {
			return nil
		}
		if sources[t] == nil {
			g := m.AddGlobal("", t, m.Target.Spaces.Constant)
			g.Init, g.Constant, g.Linkage, g.Align = m.unset(t), true, ir.Private, m.Layout.Align(t)
			sources[t] = g
		}
		return b.call(ir.IntrinsicName("memcpy", args[0].Type(), sources[t].Type(), args[2].Type()), ir.Void, args[0], sources[t], args[2], args[3])
	})
}

// objectAt returns the type of what an address points to, where unoptimised IR shows it.
func objectAt(address ir.Value) *ir.Type {
	switch v := address.(type) {
	case *ir.Param:
		return v.Attrs.Type("sret")
	case *ir.Inst:
		switch v.Op {
		case ir.OpAlloca:
			return v.Elem
		case ir.OpAddrSpaceCast:
			return objectAt(v.Operands[0])
		case ir.OpPhi: // a loop over the elements of an array
			if first := sourceOf(v, 0); first.Op == ir.OpGetElementPtr {
				return objectAt(first)
			}
		case ir.OpGetElementPtr:
			t := v.Elem
			for _, index := range v.Operands[min(2, len(v.Operands)):] {
				field, _ := ir.FieldIndex(index)
				t = t.Member(field)
			}
			return t
		}
	}
	return nil
}

func (m module) isNarrowPointer(t *ir.Type) bool {
	return t.Kind == ir.PointerKind && (t.Space == m.Target.Spaces.Local || t.Space == m.Target.Spaces.Private)
}

func (m module) hasNarrowArray(t *ir.Type) bool {
	return hasPart(t, func(part *ir.Type) bool { return part.Kind == ir.ArrayKind && m.isNarrowPointer(part.Elem) })
}

// withNulls returns an initial value with nulls in each array that is all zeros.
func (m module) withNulls(v ir.Value) ir.Value {
	c, ok := v.(*ir.Const)
	switch {
	case !ok || !m.hasNarrowArray(c.Typ):
		return v
	case c.Kind == ir.ConstZero:
		return m.unset(c.Typ)
	}
	for i, member := range c.Elems {
		c.Elems[i] = m.withNulls(member)
	}
	return c
}

// unset returns the value that C gives to an object with no initialiser.
func (m module) unset(t *ir.Type) ir.Value {
	switch {
	case m.isNarrowPointer(t):
		return ir.NewExpr(ir.NewCast(ir.OpAddrSpaceCast, ir.NewZero(m.generic()), t))
	case !hasPart(t, m.isNarrowPointer):
		return ir.NewZero(t)
	case t.Kind == ir.ArrayKind:
		return ir.NewAggregate(t, slices.Repeat([]ir.Value{m.unset(t.Elem)}, t.Len)...)
	}
	return ir.NewAggregate(t, xslices.Map(t.Fields, m.unset)...)
}
