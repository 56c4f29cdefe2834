package interpret

import (
	"cmp"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/internal/xslices"
)

// formatOf returns that of a scalar or of a vector's lanes, with integers unsigned.
func (x *machine) formatOf(t *ir.Type) numeric.Format {
	format := t.Format(false)
	format.Bits = cmp.Or(format.Bits, x.layout.PointerBits(t.Scalar().Space))
	return format
}

// lanewise computes each lane of a result from those of some operands. A scalar serves every lane.
func (x *machine) lanewise(t *ir.Type, operands []value, compute func([]value) value) value {
	return x.build(t, func(i int) value {
		lane := slices.Clone(operands)
		for j, operand := range operands {
			if operand.members != nil {
				lane[j] = operand.members[i]
			}
		}
		return compute(lane)
	}, func() value { return compute(operands) })
}

// compute executes an instruction that has no effect.
func (x *machine) compute(in *ir.Inst, v []value) value {
	switch in.Op {
	case ir.OpFreeze:
		return v[0]
	case ir.OpSelect:
		if v[0].members == nil {
			return v[2-v[0].bits]
		}
	case ir.OpExtractValue:
		for _, i := range in.Indices {
			v[0] = v[0].members[i]
		}
		return v[0]
	case ir.OpInsertValue:
		return with(v[0], in.Indices, v[1])
	case ir.OpExtractElement:
		return v[0].members[x.number(v[1])%uint64(len(v[0].members))]
	case ir.OpInsertElement:
		return with(v[0], []int{int(x.number(v[2]) % uint64(in.Typ.Len))}, v[1])
	case ir.OpShuffleVector:
		lanes, mask := slices.Concat(v[0].members, v[1].members), in.Mask()
		return x.build(in.Typ, func(i int) value { return lanes[max(mask[i], 0)] }, nil)
	case ir.OpBitCast:
		scratch := x.allocate(x.layout.Size(in.Typ))
		x.store(scratch, in.Operands[0].Type(), v[0])
		return x.load(scratch, in.Typ)
	}
	from, to := x.formatOf(in.Operands[0].Type()), x.formatOf(in.Typ)
	return x.lanewise(in.Typ, v, func(v []value) value {
		switch {
		case in.Op == ir.OpSelect:
			return v[2-v[0].bits]
		case in.Op == ir.OpFNeg:
			return value{bits: v[0].bits ^ to.SignBit()}
		case in.Op.IsCast():
			return x.cast(in.Op, v[0], from, to)
		case in.Op == ir.OpICmp, in.Op == ir.OpFCmp:
			return value{bits: xslices.Pick[uint64](x.compare(in.Pred, from, v[0], v[1]), 1, 0)}
		case !in.Op.IsBinary():
			x.refuse("has the instruction %s", in.Opcode())
		case in.Op.IsDivision() && x.number(v[1]) == 0:
			x.refuse("divides by zero")
		case in.Op == ir.OpSub && v[0].base == v[1].base:
			return value{bits: (v[0].bits - v[1].bits) & to.Mask()}
		}
		result, _ := in.Op.Fold(to, x.number(v[0]), x.number(v[1]))
		return value{bits: result & to.Mask()}
	})
}

// with returns a copy of a value that has another member at the end of a path.
func with(whole value, path []int, member value) value {
	if len(path) == 0 {
		return member
	}
	members := slices.Clone(whole.members)
	members[path[0]] = with(members[path[0]], path[1:], member)
	return value{members: members}
}

func (x *machine) cast(op ir.Op, v value, from, to numeric.Format) value {
	switch op {
	case ir.OpAddrSpaceCast, ir.OpIntToPtr:
		return v
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		if to.Bits >= from.Bits {
			return v
		}
	case ir.OpTrunc:
		return value{bits: x.number(v) & to.Mask()}
	case ir.OpSExt:
		return value{bits: uint64(from.Int64(x.number(v))) & to.Mask()}
	case ir.OpSIToFP:
		v.bits, from = uint64(from.Int64(v.bits)), numeric.Format{Kind: numeric.Signed, Bits: 64}
	case ir.OpFPToSI:
		to.Kind = numeric.Signed
	}
	// Out of range the result is undefined, and GPUs saturate.
	bits, _ := numeric.Conversion{From: from, To: to, Saturate: from.Kind == numeric.Float}.Apply(x.number(v))
	return value{bits: bits}
}

func (x *machine) compare(p ir.Predicate, f numeric.Format, a, b value) bool {
	switch {
	case a.base == b.base, p >= ir.FFalse:
		return p.Holds(f, a.bits, b.bits)
	case p != ir.EQ && p != ir.NE:
		x.refuse("compares the addresses of different variables")
	}
	return p == ir.NE
}
