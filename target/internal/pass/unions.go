package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// A union has the type of one of its members, and for AMD and NVIDIA it travels field by field. So the bytes
// that are padding in that member are lost, though another has data there. The fix is to make fields of the padding.
//
// Only a type's name tells a union, and links and SPIR-V lose names. A whole program therefore fills
// every object. Any other module fills just its unions, and keeps clang's conventions for the rest.

// A filler gives types without padding.
type filler struct {
	module
	known map[*ir.Type]*ir.Type
}

// filled returns a type of the same size and alignment, which is the type itself if it has no padding.
func (f filler) filled(t *ir.Type) *ir.Type {
	if f.known[t] == nil {
		f.known[t] = f.fill(t)
	}
	return f.known[t]
}

func (f filler) fill(t *ir.Type) *ir.Type {
	switch {
	case t.Kind == ir.VectorKind && t.Len == 3 && t.Elem != ir.I1:
		return f.Types.Vector(4, t.Elem)
	case t.Kind == ir.ArrayKind:
		return f.Types.Array(t.Len, f.filled(t.Elem))
	case t.Kind == ir.FuncKind:
		params := xslices.Map(t.Fields, f.filled)
		return f.Types.Func(f.filled(t.Elem), params, t.Variadic)
	case t.Kind != ir.StructKind || t.Opaque:
		return t
	}
	var fields []*ir.Type
	end := int64(0)
	padTo := func(offset int64) {
		for end < offset {
			size := min(end&-end, 4) // aligned, and no wider than a register
			fields, end = append(fields, f.Types.Int(8*int(size))), end+size
		}
	}
	for i, field := range t.Fields {
		padTo(f.Layout.Offset(t, i))
		fields, end = append(fields, f.filled(field)), end+f.Layout.Size(field)
	}
	padTo(f.Layout.Size(t))
	if slices.Equal(fields, t.Fields) {
		return t
	}
	return f.Types.Struct(fields, t.Packed)
}

// mayHideBytes reports a type that may be or hold a union with padding.
func (f filler) mayHideBytes(t *ir.Type) bool {
	if !t.IsAggregate() || f.filled(t) == t {
		return false
	}
	return f.Whole || t.IsUnion() || t.Kind == ir.ArrayKind && f.mayHideBytes(t.Elem) || slices.ContainsFunc(t.Fields, f.mayHideBytes)
}

// isInUnion reports an address that may lie in such a type. AMD passes each field of a small object by
// itself, and so a member in place of its union.
func (f filler) isInUnion(address ir.Value) bool {
	switch v := stripped(address).(type) {
	case *ir.Global:
		return f.mayHideBytes(v.Elem)
	case *ir.Inst:
		isDerived := v.Op == ir.OpGetElementPtr || v.Op == ir.OpAddrSpaceCast
		return (v.Op == ir.OpAlloca || v.Op == ir.OpGetElementPtr) && f.mayHideBytes(v.Elem) || isDerived && f.isInUnion(v.Operands[0])
	}
	return false
}

// fillUnions keeps all bytes of the objects that are passed and returned.
func (m module) fillUnions() {
	if m.Layout.String() == "" {
		return // no compiler wrote it, and where its padding lies is not known
	}
	f := filler{m, map[*ir.Type]*ir.Type{}}
	m.retypeCopies(func(t *ir.Type, _ int64) *ir.Type {
		if f.mayHideBytes(t) {
			return f.filled(t)
		}
		return t
	})
	f.fillSignatures()
}
