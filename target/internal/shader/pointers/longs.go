package pointers

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// The optimiser holds a struct or an array of eight bytes in one integer, and a device may have none so long.

// movesBits reports an instruction that does no arithmetic.
func movesBits(in *ir.Inst) bool {
	switch in.Op {
	case ir.OpLoad, ir.OpStore:
		p, _ := accessed(in)
		return p != nil && in.Ordering == ir.NotAtomic
	case ir.OpShl, ir.OpLShr:
		n, known := bitsOf(in.Operands[1])
		return known && n < 64
	case ir.OpZExt:
		return in.Operands[0].Type().Bits <= 32
	case ir.OpTrunc:
		return in.Typ.Bits <= 32
	}
	return slices.Contains([]ir.Op{ir.OpPhi, ir.OpSelect, ir.OpFreeze, ir.OpBitCast, ir.OpAnd, ir.OpOr, ir.OpXor}, in.Op)
}

// longsIn returns the result and the operands that are integers of 64 bits.
func longsIn(in *ir.Inst) (list []ir.Value) {
	for _, v := range in.Operands {
		if v.Type() == ir.I64 {
			list = append(list, v)
		}
	}
	if in.Typ == ir.I64 {
		list = append(list, in)
	}
	return list
}

// pairLongs makes pairs of words of the integers of 64 bits that take part in no arithmetic.
func (l *lowering) pairLongs(fn *ir.Function) {
	sets, found := partition{}, false
	for in := range fn.Instructions() {
		for _, v := range longsIn(in) {
			_, isParameter := v.(*ir.Param)
			if _, isConstant := v.(*ir.Const); !isConstant {
				sets.join(v, in)
			}
			if isParameter || !movesBits(in) {
				sets.join(in, nil)
			} else {
				found = true
			}
		}
	}
	if !found {
		return
	}
	b, pair := &builder{lowering: l}, l.Types.Vector(2, ir.I32)
	pairs, truncated := map[ir.Value]ir.Value{}, map[ir.Value]ir.Value{}
	paired := func(v ir.Value) ir.Value {
		if _, isConstant := v.(*ir.Const); isConstant && v.Type() == ir.I64 {
			return b.bitcast(v, pair)
		}
		return xslices.Pick(pairs[v] != nil, pairs[v], v)
	}
	phis := b.rebuild(fn, func(in *ir.Inst) {
		switch {
		case len(longsIn(in)) == 0 || sets.find(in) == sets.find(nil):
			b.keep(in)
		case in.Op == ir.OpTrunc:
			truncated[in] = b.resize(b.member(paired(in.Operands[0]), 0), in.Typ, false)
		case in.Op == ir.OpZExt:
			pairs[in] = b.pairOf(b.resize(in.Operands[0], ir.I32, false), number(ir.I32, 0))
		case in.Op == ir.OpShl, in.Op == ir.OpLShr:
			n, _ := ir.IntValue(in.Operands[1])
			pairs[in] = b.shiftPair(in.Op, paired(in.Operands[0]), n)
		case in.Typ == ir.I64:
			changed := *in
			changed.Typ, changed.Operands = pair, xslices.Map(in.Operands, paired)
			pairs[in] = b.keep(&changed)
		default:
			b.keep(in).Operands = xslices.Map(in.Operands, paired)
		}
	})
	for _, phi := range phis {
		if pairs[phi] != nil {
			pairs[phi].(*ir.Inst).Operands = xslices.Map(phi.Operands, paired)
		}
	}
	fn.ReplaceUses(truncated)
}

func (b *builder) pairOf(low, high ir.Value) ir.Value {
	return b.build(b.Types.Vector(2, ir.I32), func(i int) ir.Value { return xslices.Pick(i == 0, low, high) })
}

func (b *builder) shiftPair(op ir.Op, pair ir.Value, n int64) ir.Value {
	// The bits move from one word to the other.
	from, to, back := b.member(pair, 0), b.member(pair, 1), ir.OpLShr
	if op == ir.OpLShr {
		from, to, back = to, from, ir.OpShl
	}
	if n >= 32 {
		from, to = number(ir.I32, 0), b.with(op, from, n-32)
	} else if n > 0 {
		from, to = b.with(op, from, n), b.binary(ir.OpOr, b.with(op, to, n), b.with(back, from, 32-n))
	}
	if op == ir.OpLShr {
		return b.pairOf(to, from)
	}
	return b.pairOf(from, to)
}
