package pass

import "github.com/tricc/tricc/target/internal/ir"

// The vectoriser of loads takes one that lies within others of its element size for one of their lanes,
// though it may start in the middle of a lane. That cannot happen if each load is aligned for its elements.
// It runs before the code generator pauses, so the optimiser must be kept from making any other.

// maxSplitCopy is the most bytes of a copy that the optimiser is expected to turn into loads of its fields.
const maxSplitCopy = 128

// alignElements loads what is not aligned as a vector of smaller integers. A freeze keeps a load from taking
// the type to which its result is cast.
func (m module) alignElements() {
	pieces := func(bytes, align int64) *ir.Type { return m.Types.Vector(int(bytes/align), m.Types.Int(8*int(align))) }
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		freeze := func(v ir.Value) ir.Value { return b.emit(ir.OpFreeze, v.Type(), v) }
		switch {
		case in.Op == ir.OpLoad && isUnderAligned(in):
			load := *in
			load.Typ, load.Name, load.Meta, load.Records = pieces(m.Layout.StoreSize(in.Typ), in.Align), "", nil, nil
			return b.convert(ir.OpBitCast, freeze(b.add(&load)), in.Typ)
		case in.Op == ir.OpBitCast && widensLanes(in) && sourceOf(in, 0).Op != ir.OpFreeze:
			in.Operands[0] = freeze(in.Operands[0])
		case callsIntrinsic(in, "memcpy", "memmove"):
			to, from := max(in.ArgAttrs(0).Int("align"), 1), max(in.ArgAttrs(1).Int("align"), 1)
			size, _ := ir.IntValue(in.Args()[2])
			isVolatile, _ := ir.IntValue(in.Args()[3])
			// Two places that are aligned alike hold one type, which is packed only if they are not aligned at all.
			if (from < min(to, 8) || from == 1) && size > from && size <= maxSplitCopy && size%from == 0 && isVolatile == 0 {
				load := b.add(&ir.Inst{Op: ir.OpLoad, Typ: pieces(size, from), Operands: in.Args()[1:2:2], Align: from})
				return b.add(&ir.Inst{Op: ir.OpStore, Typ: ir.Void, Operands: []ir.Value{freeze(load), in.Args()[0]}, Align: to})
			}
		}
		return nil
	})
}

func isUnderAligned(load *ir.Inst) bool {
	t := load.Typ.Scalar()
	return (t.Kind == ir.IntKind || t.Kind == ir.FloatKind) && t.Bits&(t.Bits-1) == 0 && load.Align > 0 && 8*load.Align < int64(t.Bits) &&
		!load.Flags.Has(ir.Volatile) && load.Ordering == 0
}

func widensLanes(cast *ir.Inst) bool {
	from := cast.Operands[0].Type()
	return from.Kind == ir.VectorKind && from.Elem.Bits >= 8 && from.Elem.Bits < cast.Typ.Scalar().Bits
}
