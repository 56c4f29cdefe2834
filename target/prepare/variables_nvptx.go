package prepare

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// assumeLayout gives IR that states no data layout the alignments that the code generator will use.
func (u unit) assumeLayout() (err error) {
	if u.Layout.String() == "" {
		u.Layout, err = ir.ParseLayout(fmt.Sprintf("e-p:%d:%[1]d-i64:64-i128:128", u.Target.PointerBits))
	}
	return err
}

// fillVariables gives a variable's vectors and integers the bytes that they are padded with. NVIDIA's
// code generator leaves those out of its size and its initial value, and writes a byte for a lane of one bit.
func (u unit) fillVariables() error {
	return u.retypeVariables(func(t *ir.Type) *ir.Type {
		size, bits := int(u.Layout.Size(t)), u.laneBits(t)
		switch {
		case t.Kind == ir.VectorKind && bits%8 == 0 && size%(bits/8) == 0:
			return u.Types.Vector(8*size/bits, t.Elem)
		case t.Kind == ir.VectorKind:
			return u.Types.Vector(size, ir.I8)
		case t.Kind == ir.IntKind && t != ir.I1, t == ir.FP128:
			return u.Types.Int(8 * size)
		}
		return t
	}, func(*ir.Global) bool { return true })
}

// avoidFloatSplats keeps vectors of equal floats, for which zeros would be written, out of arrays and structs.
func (u unit) avoidFloatSplats() error {
	// The optimiser makes a table from a switch that chooses among vectors which fit a register.
	for fn, in := range u.instructions() {
		if t := in.Typ; t.Lanes() == 2 && t.Elem.Kind == ir.FloatKind {
			forbidTables(fn)
		}
	}
	return u.retypeVariables(func(t *ir.Type) *ir.Type {
		if t.Kind == ir.VectorKind && t.Elem.Kind == ir.FloatKind {
			return u.Types.Vector(t.Len, u.Types.Int(t.Elem.Bits))
		}
		return t
	}, func(g *ir.Global) bool { return g.Elem.IsAggregate() && !u.isLocal(g) })
}

// storeHalvesAsIntegers is for a variable that is one half or bfloat, for which no initial value
// would be written. The optimiser also makes those, from the fields of others.
func (u unit) storeHalvesAsIntegers() error {
	return u.retypeVariables(func(*ir.Type) *ir.Type { return ir.I16 }, func(g *ir.Global) bool { return isHalf(g.Elem) })
}

func (u unit) mayHaveHalfVariable() bool {
	return slices.ContainsFunc(u.Globals, func(g *ir.Global) bool {
		return isHalf(g.Elem) || g.Init != nil && !g.Constant && !u.isLocal(g) && hasPart(g.Elem, isHalf)
	})
}

func isHalf(t *ir.Type) bool { return t == ir.Half || t == ir.BFloat }

func (u unit) laneBits(t *ir.Type) int {
	if lane := t.Scalar(); lane.Kind == ir.PointerKind {
		return u.Layout.PointerBits(lane.Space)
	}
	return t.Scalar().Bits
}

// retypeVariables changes the scalars and vectors in some variables, and keeps their bytes.
func (u unit) retypeVariables(change func(*ir.Type) *ir.Type, picks func(*ir.Global) bool) error {
	retype := u.atAnyDepth(change)
	for _, g := range u.Globals {
		if g.Alias || !picks(g) {
			continue
		}
		g.Elem = retype(g.Elem)
		if g.Init == nil {
			continue
		}
		g.Init = u.reinterpret(g.Init, g.Elem)
		if g.Init == nil {
			return fmt.Errorf("the initial value of %s has a vector or an odd integer that is computed from an address, which PTX cannot hold; assign it in a kernel", Demangle(g.Name))
		}
	}
	return nil
}

// atAnyDepth applies a change of scalars and vectors, which must keep sizes and alignments, to the members of any type.
func (u unit) atAnyDepth(change func(*ir.Type) *ir.Type) (retype func(*ir.Type) *ir.Type) {
	structs := map[*ir.Type]*ir.Type{}
	return func(t *ir.Type) *ir.Type {
		switch {
		case t.Kind == ir.ArrayKind:
			return u.Types.Array(t.Len, retype(t.Elem))
		case t.Kind != ir.StructKind:
			return change(t)
		case structs[t] == nil:
			fields := make([]*ir.Type, len(t.Fields))
			for i, field := range t.Fields {
				fields[i] = retype(field)
			}
			structs[t] = t
			if !slices.Equal(fields, t.Fields) {
				structs[t] = u.Types.Struct(fields, t.Packed)
			}
		}
		return structs[t]
	}
}

// reinterpret returns the constant of a changed type that has the same bytes, or nil if they are not known.
func (u unit) reinterpret(v ir.Value, to *ir.Type) ir.Value {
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
		return ir.NewBigInt(to, bitsOf(c))
	case to.Kind == ir.VectorKind && u.laneBits(to) != u.laneBits(c.Typ):
		return packLanes(c, to)
	}
	members := make([]ir.Value, to.Members())
	for i := range members {
		if i >= c.Typ.Members() {
			members[i] = ir.NewZero(to.Elem)
		} else {
			members[i] = u.reinterpret(c.Member(i), to.Member(i))
		}
	}
	if slices.Contains(members, nil) {
		return nil
	}
	return ir.NewAggregate(to, members...)
}

// bitsOf returns a number's encoding, without a sign.
func bitsOf(c *ir.Const) *big.Int {
	if c.Wide == nil {
		return new(big.Int).SetUint64(c.Bits)
	}
	return new(big.Int).Mod(c.Wide, new(big.Int).Lsh(big.NewInt(1), uint(c.Typ.Bits)))
}

// packLanes returns the bytes of a vector, whose lanes lie in memory with no bit between them.
func packLanes(c *ir.Const, bytes *ir.Type) ir.Value {
	packed, width := make([]int64, bytes.Len), c.Typ.Elem.Bits
	for lane := range c.Typ.Len {
		member := c.Member(lane).(*ir.Const)
		if member.Kind == ir.ConstExpr {
			return nil
		}
		for bit, bits := 0, bitsOf(member); bit < width; bit++ {
			at := lane*width + bit
			packed[at/8] |= int64(bits.Bit(bit)) << (at % 8)
		}
	}
	members := make([]ir.Value, len(packed))
	for i, b := range packed {
		members[i] = ir.NewInt(ir.I8, b)
	}
	return ir.NewAggregate(bytes, members...)
}
