package pass

import (
	"fmt"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// assumeLayout gives IR that states no data layout the alignments that the code generator will use.
func (m module) assumeLayout() (err error) {
	if m.Layout.String() == "" {
		m.Layout, err = ir.ParseLayout(fmt.Sprintf("e-p:%d:%[1]d-i64:64-i128:128", m.Target.PointerBits))
	}
	return err
}

// padVariables gives a variable's vectors and integers the bytes that they are padded with. NVIDIA's
// code generator leaves those out of its size and its initial value, and writes a byte for a lane of one bit.
func (m module) padVariables() error {
	return m.retypeVariables(func(t *ir.Type) *ir.Type {
		size, bits := int(m.Layout.Size(t)), m.laneBits(t)
		switch {
		case t.Kind == ir.VectorKind && bits%8 == 0 && size%(bits/8) == 0:
			return m.Types.Vector(8*size/bits, t.Elem)
		case t.Kind == ir.VectorKind:
			return m.Types.Vector(size, ir.I8)
		case t.Kind == ir.IntKind && t != ir.I1, t == ir.FP128:
			return m.Types.Int(8 * size)
		}
		return t
	}, func(*ir.Global) bool { return true })
}

// avoidFloatSplats keeps vectors of equal floats, for which zeros would be written, out of arrays and structs.
func (m module) avoidFloatSplats() error {
	// The optimiser makes a table from a switch that chooses among vectors which fit a register.
	for fn, in := range m.Instructions() {
		if t := in.Typ; t.Lanes() == 2 && t.Elem.Kind == ir.FloatKind {
			forbidTables(fn)
		}
	}
	return m.retypeVariables(func(t *ir.Type) *ir.Type {
		if t.Kind == ir.VectorKind && t.Elem.Kind == ir.FloatKind {
			return m.Types.Vector(t.Len, m.Types.Int(t.Elem.Bits))
		}
		return t
	}, func(g *ir.Global) bool { return g.Elem.IsAggregate() && !m.isLocal(g) })
}

// storeHalvesAsIntegers is for a variable that is one half or bfloat, for which no initial value
// would be written. The optimiser also makes those, from the fields of others.
func (m module) storeHalvesAsIntegers() error {
	return m.retypeVariables(func(*ir.Type) *ir.Type { return ir.I16 }, func(g *ir.Global) bool { return isHalf(g.Elem) })
}

func (m module) mayHaveHalfVariable() bool {
	return slices.ContainsFunc(m.Globals, func(g *ir.Global) bool {
		return isHalf(g.Elem) || g.Init != nil && !g.Constant && !m.isLocal(g) && hasPart(g.Elem, isHalf)
	})
}

func isHalf(t *ir.Type) bool { return t == ir.Half || t == ir.BFloat }

func (m module) laneBits(t *ir.Type) int {
	if lane := t.Scalar(); lane.Kind == ir.PointerKind {
		return m.Layout.PointerBits(lane.Space)
	}
	return t.Scalar().Bits
}

// retypeVariables changes the scalars and vectors in some variables, and keeps their bytes.
func (m module) retypeVariables(change func(*ir.Type) *ir.Type, picks func(*ir.Global) bool) error {
	retype := m.atAnyDepth(change)
	for _, g := range m.Globals {
		if g.Alias || !picks(g) {
			continue
		}
		g.Elem = retype(g.Elem)
		if g.Init == nil {
			continue
		}
		g.Init = m.reinterpret(g.Init, g.Elem)
		if g.Init == nil {
			return fmt.Errorf("the initial value of %s has a vector or an odd integer that is computed from an address, which PTX cannot hold; assign it in a kernel", builtins.SourceName(g.Name))
		}
	}
	return nil
}

// atAnyDepth applies a change of scalars and vectors, which must keep sizes and alignments, to the members of any type.
func (m module) atAnyDepth(change func(*ir.Type) *ir.Type) (retype func(*ir.Type) *ir.Type) {
	structs := map[*ir.Type]*ir.Type{}
	return func(t *ir.Type) *ir.Type {
		switch {
		case t.Kind == ir.ArrayKind:
			return m.Types.Array(t.Len, retype(t.Elem))
		case t.Kind != ir.StructKind:
			return change(t)
		case structs[t] == nil:
			fields := xslices.Map(t.Fields, retype)
			structs[t] = t
			if !slices.Equal(fields, t.Fields) {
				structs[t] = m.Types.Struct(fields, t.Packed)
			}
		}
		return structs[t]
	}
}

// reinterpret returns the constant of a changed type that has the same bytes, or nil if they are not known.
func (m module) reinterpret(v ir.Value, to *ir.Type) ir.Value {
	c, _ := v.(*ir.Const)
	switch {
	case v.Type() == to:
		return v
	case c.Kind == ir.ConstExpr:
		return nil
	case c.Kind == ir.ConstZero:
		return ir.NewZero(to)
	case c.Kind == ir.ConstUndef || c.Kind == ir.ConstPoison:
		return ir.NewUndef(to)
	case to.Kind == ir.IntKind:
		return ir.NewBigInt(to, c.Unsigned())
	case to.Kind == ir.VectorKind && m.laneBits(to) != m.laneBits(c.Typ):
		return packLanes(c, to)
	}
	members := make([]ir.Value, to.Members())
	for i := range members {
		if i >= c.Typ.Members() {
			members[i] = ir.NewZero(to.Elem)
		} else {
			members[i] = m.reinterpret(c.Member(i), to.Member(i))
		}
	}
	if slices.Contains(members, nil) {
		return nil
	}
	return ir.NewAggregate(to, members...)
}

// packLanes returns the bytes of a vector, whose lanes lie in memory with no bit between them.
func packLanes(c *ir.Const, bytes *ir.Type) ir.Value {
	packed, width := make([]int64, bytes.Len), c.Typ.Elem.Bits
	for lane := range c.Typ.Len {
		member := c.Member(lane).(*ir.Const)
		if member.Kind == ir.ConstExpr {
			return nil
		}
		for bit, bits := 0, member.Unsigned(); bit < width; bit++ {
			at := lane*width + bit
			packed[at/8] |= int64(bits.Bit(bit)) << (at % 8)
		}
	}
	return ir.NewAggregate(bytes, xslices.Map(packed, func(b int64) ir.Value { return ir.NewInt(ir.I8, b) })...)
}
