package pass

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// hideDividends keeps the selector from learning that a dividend is narrow. It would then divide as
// floats do, which is inexact from 23 bits, or in too few bits for the lowest value over -1.
func (m module) hideDividends() {
	m.fenceOperands(func(fn *ir.Function, in *ir.Inst, operand int) bool {
		signed := in.Op == ir.OpSDiv || in.Op == ir.OpSRem
		if operand != 0 || !in.Op.IsDivision() {
			return false
		}
		width := in.Typ.Scalar().Bits
		if isConstant(in.Operands[1]) {
			// It becomes a shift, or else a product wherever the processor has the upper half of one and the selector optimises.
			isOdd := func(c *ir.Const) bool { return bits.OnesCount64(c.Bits) != 1 }
			return anyLane(in.Operands[1], isOdd) && (width > 32 || fn.Attrs.Has("minsize") || fn.Attrs.Has("optnone") || !m.Optimised)
		}
		return signed || width > 16
	})
}

// widenRemainders keeps the remainder of shorts from being joined with their quotient, which cannot be selected.
func (m module) widenRemainders() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		extend, isRemainder := map[ir.Op]ir.Op{ir.OpURem: ir.OpZExt, ir.OpSRem: ir.OpSExt}[in.Op]
		if !isRemainder || in.Typ.Scalar().Bits > 16 || isConstant(in.Operands[1]) {
			return nil
		}
		wide := m.Types.WithScalar(in.Typ, ir.I32)
		return b.convert(ir.OpTrunc, b.emit(in.Op, wide, b.convert(extend, in.Operands[0], wide), b.convert(extend, in.Operands[1], wide)), in.Typ)
	})
}

// hideUnsignedFactors keeps the selector from learning that the low words of a long product are small
// signed numbers. It would multiply them as such, where they count as unsigned.
func (m module) hideUnsignedFactors() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpMul || in.Typ.Scalar().Bits < 64 {
			return nil
		}
		for i := range in.Operands {
			if word := sourceOf(in, i); word.Op == ir.OpZExt && word.Operands[0].Type().Scalar() == ir.I32 {
				in.Operands[i] = b.convert(ir.OpZExt, b.hide(word.Operands[0]), in.Typ)
				return nil
			}
		}
		if sourceOf(in, 0).Op != ir.OpSExt || sourceOf(in, 1).Op != ir.OpSExt {
			in.Operands[0] = b.hide(in.Operands[0])
		}
		return nil
	})
}

// hideUnequalLanes keeps a constant pair of 16 bits from becoming an inline constant, which both lanes would read.
func (m module) hideUnequalLanes() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		c, ok := in.Operands[operand].(*ir.Const)
		return ok && (in.Op.IsBinary() || in.Op == ir.OpCall) && c.Typ.Lanes() > 1 && c.Typ.Elem.Bits <= 16 && c.Typ.Elem != ir.I1 &&
			anyLane(c, func(lane *ir.Const) bool {
				return !anyLane(c.Member(0), func(first *ir.Const) bool { return first.Bits == lane.Bits })
			})
	})
}

// hideSignBytes keeps the bytes that only repeat a sign from v_perm_b32, which would fill them with
// zeros or with other bytes of the source.
func (m module) hideSignBytes() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		return spreadsSign(sourceOf(in, operand)) && m.movesBytes(in)
	})
}

func spreadsSign(in *ir.Inst) bool {
	switch in.Op {
	case ir.OpAShr, ir.OpSDiv:
		return anyLane(in.Operands[1], func(c *ir.Const) bool { return in.Op == ir.OpSDiv || int(c.Bits) != c.Typ.Bits-1 })
	case ir.OpSExt:
		from := in.Operands[0].Type().Scalar().Bits
		return from > 1 && from != 32
	}
	return false
}

// movesBytes reports an instruction whose result may be bytes of its operands, merely rearranged.
func (m module) movesBytes(in *ir.Inst) bool {
	switch in.Op {
	case ir.OpAnd, ir.OpOr, ir.OpShl, ir.OpLShr, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpBitCast, ir.OpFreeze,
		ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return true
	case ir.OpCall:
		return callsIntrinsic(in, "fshl", "fshr", "bswap")
	case ir.OpStore:
		return in.Operands[0].Type().Scalar().Bits < 32 // a vector of those is packed
	}
	// The selector itself turns some of these into the above, if the optimiser has not.
	return !m.Optimised && in.Op.IsBinary()
}

// hideWordsOfOnes keeps the operand folder from meeting x | -1, which it takes for x. The selector
// folds that itself, unless the -1 appears only when a wide value is split into words.
func (m module) hideWordsOfOnes() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		if in.Op != ir.OpOr || m.Layout.Size(in.Typ) <= 4 {
			return false
		}
		switch source := in.Operands[operand].(type) {
		case *ir.Const:
			return source.Typ.Kind == ir.VectorKind && anyLane(source, func(c *ir.Const) bool { return uint32(c.Int64()) == math.MaxUint32 || c.Int64()>>32 == -1 })
		case *ir.Inst:
			return !slices.Contains([]ir.Op{ir.OpZExt, ir.OpShl, ir.OpLShr, ir.OpAnd, ir.OpMul, ir.OpLoad}, source.Op)
		}
		return false
	})
}

// hideCarriedWords keeps (x + y) + carry from becoming one addition where its own carry is used,
// which then includes that of x + y.
func (m module) hideCarriedWords() {
	isSum := func(v ir.Value) bool {
		in, ok := v.(*ir.Inst)
		return ok && (in.Op == ir.OpAdd || in.Op == ir.OpSub) && in.Typ.Scalar().Bits > 32
	}
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		source, ok := in.Operands[operand].(*ir.Inst)
		switch {
		case !ok || source.Typ.Scalar().Bits <= 32:
			return false
		case in.Op == ir.OpICmp: // the selector finds the carry in a comparison of a sum with its operand
			return isSum(source) && slices.Contains(source.Operands, in.Operands[1-operand])
		}
		return isSum(in) && in.Typ.Scalar().Bits > 64 || callsIntrinsic(in, "uadd", "usub", "umul.with", "smul.with")
	})
}

// hideAddedFlags keeps a flag that is the xor of two masks of lanes from becoming a scalar carry, which is set by any bit of the mask.
func (m module) hideAddedFlags() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		flag := sourceOf(in, operand)
		return (in.Op == ir.OpZExt || in.Op == ir.OpSExt) && flag.Typ == ir.I1 && (flag.Op == ir.OpXor || flag.Op == ir.OpExtractValue)
	})
}

// widenSaturation converts a float to a short by way of an int, as the selector's own lower bound has
// the wrong sign. It also hides each conversion from the clamp with which the selector would join it.
func (m module) widenSaturation() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "fptosi.sat") || in.Typ.Scalar() != ir.I16 {
			return nil
		}
		x, wide := in.Args()[0], m.Types.WithScalar(in.Typ, ir.I32)
		bound := func(n int64) ir.Value { return m.splat(wide, ir.NewInt(ir.I32, n)) }
		n := b.call(ir.IntrinsicName("fptosi.sat", wide, x.Type()), wide, x)
		n = b.call(ir.IntrinsicName("smax", wide), wide, n, bound(math.MinInt16))
		n = b.call(ir.IntrinsicName("smin", wide), wide, n, bound(math.MaxInt16))
		return b.convert(ir.OpTrunc, n, in.Typ)
	})
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		source := sourceOf(in, operand)
		return (source.Op == ir.OpFPToSI || callsIntrinsic(source, "fptosi")) && (in.Op == ir.OpICmp || in.Op == ir.OpSelect || callsIntrinsic(in, "smin", "smax"))
	})
}

// hideCountedWords makes the operand of a 64-bit count of zeros divergent. The scalar instruction is
// otherwise split wrongly when its operand turns out to be in vector registers.
func (m module) hideCountedWords() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if callsIntrinsic(in, "ctlz", "cttz") && in.Typ.Scalar() == ir.I64 {
			in.Args()[0] = b.eachLane(in.Args()[0], func(x ir.Value) ir.Value { return b.assembly("", "=v,0", ir.I64, x) })
		}
		return nil
	})
}

// hideNarrowCounts keeps x ? clz(x) : -1 of a byte or a short from becoming a count over the whole word.
func (m module) hideNarrowCounts() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		count := sourceOf(in, operand)
		return callsIntrinsic(count, "ctlz") && count.Typ.Scalar().Bits < 32
	})
}

// defineNarrowCounts is for a count of zeros in lanes that share a word. That of a lane of 0 would be packed unmasked.
func (m module) defineNarrowCounts() {
	for _, in := range m.Instructions() {
		if callsIntrinsic(in, "ctlz", "cttz") && in.Typ.Lanes() > 1 && in.Typ.Elem.Bits < 32 {
			in.Args()[1] = ir.NewInt(ir.I1, 0)
		}
	}
}
