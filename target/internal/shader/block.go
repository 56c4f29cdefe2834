package shader

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv/reflection"
)

// A block is the push constants of a kernel, or a buffer of its values. Its members are scalars of 32 and 64 bits:
// those suit the layout rules of every storage class, and need no feature for 8 or 16 bits.
type block struct {
	// place has no range.
	place reflection.Place
	size  int64
	// typed has the members that are not plain words, by offset.
	typed map[int64]*ir.Type

	// The rest is set by declare. Nothing may be added after that.
	variable *ir.Global
	members  map[int64]int
}

func newBlock(place reflection.Place) *block {
	return &block{place: place, typed: map[int64]*ir.Type{}}
}

// add puts in a value, whose size may be more than that of its type.
func (b *block) add(t *ir.Type, offset, size int64) reflection.Place {
	scalar := t.Scalar()
	// A long stays two words, as a kernel that only copies it needs no feature for it.
	if isAddress := scalar.Kind == ir.PointerKind; isAddress || scalar == ir.Float || scalar == ir.Double {
		scalar = xslices.Pick(isAddress, ir.I64, scalar)
		for lane := range t.Lanes() {
			b.typed[offset+int64(lane*scalar.Bits/8)] = scalar
		}
	}
	b.size = max(b.size, offset+size)
	place := b.place
	place.Offset, place.Size = uint32(offset), uint32(size)
	return place
}

func (p *Program) declare(m *ir.Module, b *block, name string) {
	var fields []*ir.Type
	b.members = map[int64]int{}
	for at := int64(0); at < b.size; at += m.Layout.Size(fields[len(fields)-1]) {
		b.members[at], fields = len(fields), append(fields, ir.I32)
		if t := b.typed[at]; t != nil {
			fields[len(fields)-1] = t
		}
	}
	if fields == nil {
		return
	}
	space := map[reflection.Storage]int{reflection.PushConstant: PushConstant, reflection.UniformBuffer: Uniform, reflection.StorageBuffer: StorageBuffer}[b.place.In]
	r := &Resource{Set: b.place.Set, Binding: b.place.Binding, ReadOnly: true, Constant: true, Restrict: true}
	b.variable = p.supply(m, name, m.Types.Struct(fields, false), space, r)
}

// read returns the value of a type that lies at an offset.
func (c *code) read(b *block, t *ir.Type, offset int64) ir.Value {
	size := c.Layout.StoreSize(t)
	switch {
	case t.Kind == ir.PointerKind:
		return c.pointerAt(c.read(b, ir.I64, offset), t)
	case t.IsAggregate(), t.Kind == ir.VectorKind && (t.Elem.Kind == ir.PointerKind || c.Layout.Size(t.Elem)*8 == int64(t.Elem.Bits)):
		var whole ir.Value = ir.NewPoison(t)
		for i := range t.Members() {
			whole = c.insert(whole, c.read(b, t.Member(i), offset+c.Layout.MemberOffset(t, i)), i)
		}
		return whole
	case b.typed[offset] == t:
		return c.member(b, offset)
	}
	bits := c.bytes(b, offset, min(size, 4))
	if size > 4 {
		// A double that comes of two words needs no integer of 64 bits.
		words := c.insert(ir.NewPoison(c.Types.Vector(int(roundUp(size, 4)/4), ir.I32)), bits, 0)
		for at := int64(4); at < size; at += 4 {
			words = c.insert(words, c.bytes(b, offset+at, min(size-at, 4)), int(at/4))
		}
		if 32*words.Type().Len == t.Bits {
			return c.cast(ir.OpBitCast, words, t)
		}
		bits = c.cast(ir.OpBitCast, words, c.Types.Int(32*words.Type().Len))
	}
	return c.cast(ir.OpBitCast, c.cast(ir.OpTrunc, bits, c.Types.Int(t.Lanes()*t.Scalar().Bits)), t)
}

// bytes returns a word whose low bytes are the up to four at an offset.
func (c *code) bytes(b *block, offset, count int64) ir.Value {
	skip := offset % 4
	word := c.member(b, offset-skip)
	if skip != 0 {
		word = c.emit(ir.OpLShr, ir.I32, word, i32(8*skip))
	}
	if skip+count > 4 {
		word = c.emit(ir.OpOr, ir.I32, word, c.emit(ir.OpShl, ir.I32, c.member(b, offset-skip+4), i32(32-8*skip)))
	}
	return word
}

func (c *code) member(b *block, offset int64) ir.Value {
	i, whole := b.members[offset], b.variable.Elem
	return c.load(whole.Fields[i], c.element(whole, b.variable, i32(int64(i))))
}

func hasPointer(t *ir.Type) bool {
	return t.Kind == ir.PointerKind || t.Elem != nil && hasPointer(t.Elem) || slices.ContainsFunc(t.Fields, hasPointer)
}
