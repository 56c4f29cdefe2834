package prepare

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// A union has the type of one of its members, and for AMD and NVIDIA it travels field by field. So the bytes
// that are padding in that member are lost, though another has data there. And LLVM 19 reads a packed
// argument for NVIDIA as if it were aligned. Both now travel as plain words of the same size and alignment.

// hidesBytes reports a type with padding inside a union.
func (u unit) hidesBytes(t *ir.Type, inUnion bool) bool {
	switch t.Kind {
	case ir.ArrayKind:
		return u.hidesBytes(t.Elem, inUnion)
	case ir.StructKind:
		inUnion = inUnion || t.IsUnion()
		padding := u.Layout.Size(t)
		for _, field := range t.Fields {
			padding -= u.Layout.Size(field)
		}
		return inUnion && padding > 0 || slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return u.hidesBytes(field, inUnion) })
	}
	return inUnion && u.Layout.StoreSize(t) < u.Layout.Size(t)
}

func hasPacked(t *ir.Type) bool {
	return t.Packed || t.Kind == ir.ArrayKind && hasPacked(t.Elem) || slices.ContainsFunc(t.Fields, hasPacked)
}

// words returns a type with the size and alignment of another, and no padding.
func (u unit) words(t *ir.Type) *ir.Type {
	align := int(u.Layout.Align(t))
	word := u.Types.Shaped(u.Types.Int(8*min(align, 8)), max(align/8, 1))
	return u.Types.Array(int(u.Layout.Size(t))/align, word)
}

// copyWholeObjects mends the arguments that the code generator copies.
func (u unit) copyWholeObjects() error {
	mend := func(attrs ir.Attrs) ir.Attrs {
		if t := attrs.Type("byval"); t != nil && (hasPacked(t) || u.hidesBytes(t, false)) {
			return attrs.With(ir.Attr{Key: "byval", Type: u.words(t)})
		}
		return attrs
	}
	for _, fn := range u.Functions {
		for _, param := range fn.Params {
			param.Attrs = mend(param.Attrs)
		}
	}
	for _, in := range u.instructions() {
		if in.Op == ir.OpCall {
			for i, attrs := range in.Call.ArgAttrs {
				in.Call.ArgAttrs[i] = mend(attrs)
			}
		}
	}
	return nil
}
