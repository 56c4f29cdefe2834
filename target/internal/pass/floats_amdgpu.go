package pass

import (
	"math"
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// hideAddedZeros keeps 0 - x from becoming the modifier -x, which is -0 where the difference is +0.
// The selector makes such a difference of any sum of zero and something that it can negate.
func (m module) hideAddedZeros() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		adds := in.Op == ir.OpFAdd || in.Op == ir.OpFSub || operand == 3 && callsIntrinsic(in, "fma", "fmuladd")
		return adds && !in.Flags.Has(ir.NoSignedZeros) &&
			anyLane(in.Operands[operand], func(c *ir.Const) bool { return c.Bits == 0 })
	})
}

// hideUnequalConstants keeps x <> K ? y : K from becoming x <> K ? y : x, which differs for a NaN.
func (m module) hideUnequalConstants() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		// Unless the optimiser has done so, the selector joins two comparisons into one.
		return in.Op == ir.OpFCmp && (in.Pred == ir.FONE || in.Pred == ir.FUEQ || !m.Optimised) &&
			anyLane(in.Operands[operand], isNormal)
	})
}

func isNormal(c *ir.Const) bool {
	exponentBits := map[*ir.Type]int{ir.Half: 5, ir.BFloat: 8, ir.Float: 8, ir.Double: 11}[c.Typ]
	exponent := c.Bits << (65 - min(c.Typ.Bits, 64)) >> (64 - exponentBits)
	return exponent != 0 && exponent != 1<<exponentBits-1
}

// hideTiedZeros keeps x < y ? x : y and the like from becoming a minimum or maximum, which orders -0
// before +0 where the comparison ties them.
func (m module) hideTiedZeros() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		if operand != 2 || !picksCompared(in) || in.Flags.Has(ir.NoSignedZeros) {
			return false
		}
		return m.Target.Processor.Generation() < 8 || mayTieZeros(in) // The oldest instructions have rules of their own.
	})
}

// mayTieZeros takes a choice between the two values that are compared.
func mayTieZeros(in *ir.Inst) bool {
	if slices.ContainsFunc(in.Operands[1:], func(arm ir.Value) bool { return isConstant(arm) && !anyLane(arm, isZero) }) {
		return false
	}
	// The usual x > 0 ? x : 0 gives +0 either way.
	test := sourceOf(in, 0)
	return test.Pred != ir.FOGT || test.Operands[0] != in.Operands[1] || !isConstant(in.Operands[2]) ||
		anyLane(in.Operands[2], func(c *ir.Const) bool { return isZero(c) && c.Bits != 0 })
}

// picksCompared reports a choice between the two floats that its condition orders.
func picksCompared(in *ir.Inst) bool {
	if in.Op != ir.OpSelect || in.Typ.Scalar().Kind != ir.FloatKind {
		return false
	}
	test := sourceOf(in, 0)
	isCompared := func(arm ir.Value) bool { return isConstant(arm) || slices.Contains(test.Operands, arm) }
	return test.Op == ir.OpFCmp && isCompared(in.Operands[1]) && isCompared(in.Operands[2]) && (!isConstant(in.Operands[1]) || !isConstant(in.Operands[2]))
}

// hideMedians keeps max(min(a, b), min(max(a, b), c)) and its mirror from becoming v_med3, which gives the minimum if one is a NaN.
// The selector asks only that the result be no NaN, for which one constant is enough.
func (m module) hideMedians() {
	minima, maxima := []string{"minnum", "minimumnum"}, []string{"maxnum", "maximumnum"}
	joins := func(in *ir.Inst, outer, inner []string) bool {
		return callsIntrinsic(in, outer...) && callsIntrinsic(sourceOf(in, 1), inner...) && callsIntrinsic(sourceOf(in, 2), inner...)
	}
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		return operand == 1 && (joins(in, maxima, minima) || joins(in, minima, maxima)) && !(sourceOf(in, 1).Flags & sourceOf(in, 2).Flags).Has(ir.NoNaNs)
	})
}

// scaleRoots lifts denormals out of the range that v_sqrt_f32 takes for zero.
func (m module) scaleRoots() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		flushes := b.fn.Attrs.Value(builtins.FlushesDenormals.Key) == builtins.FlushesDenormals.Value
		if !callsIntrinsic(in, "sqrt") || in.Typ.Scalar() != ir.Float || in.Flags.Has(ir.ApproxFunc) || flushes {
			return nil
		}
		float := func(x float32) ir.Value { return ir.NewFloat(ir.Float, uint64(math.Float32bits(x))) }
		return b.eachLane(in.Args()[0], func(x ir.Value) ir.Value {
			isSmall := b.compare(ir.OpFCmp, ir.FOLT, x, float(0x1p-126))
			scaled := func(v ir.Value, by float32) ir.Value {
				return b.emit(ir.OpFMul, ir.Float, v, b.emit(ir.OpSelect, ir.Float, isSmall, float(by), float(1)))
			}
			return scaled(b.intrinsic("sqrt", scaled(x, 0x1p32)), 0x1p-16)
		})
	})
}

// hideHalfZeros keeps the selector from packing a -0 of 16 bits by clearing those bits.
func (m module) hideHalfZeros() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		return in.Op != ir.OpFCmp && anyLane(in.Operands[operand], func(c *ir.Const) bool { return c.Kind == ir.ConstFloat && c.Typ.Bits == 16 && c.Bits == 0x8000 })
	})
}

// signRoundings gives a rounded number the sign that it had.
func (m module) signRoundings() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "round") {
			return nil
		}
		return b.intrinsic("copysign", b.intrinsic("round", in.Args()[0]), in.Args()[0])
	})
}

// hideNegatedClamps keeps a negation from moving into v_med3, which gives the lower limit for a NaN whatever the signs.
// The selector also makes negations of the arithmetic and the choices that use a value.
func (m module) hideNegatedClamps() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		outer := sourceOf(in, operand)
		return in.Op != ir.OpStore && callsIntrinsic(outer, "minnum", "minimumnum") && !sourceOf(outer, 1).Flags.Has(ir.NoNaNs) && isConstant(outer.Args()[1]) &&
			callsIntrinsic(sourceOf(outer, 1), "maxnum", "maximumnum")
	})
}

// hideNarrowedFloats keeps a product and its conversion to half from becoming v_fma_mix, which adds
// +0 to it, and on gfx900 flushes the half.
func (m module) hideNarrowedFloats() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, _ int) bool {
		return in.Op == ir.OpFPTrunc && in.Operands[0].Type().Scalar() == ir.Float
	})
}

// hideNarrowedSigns keeps the sign of a vector of doubles from being read as if they were halves.
func (m module) hideNarrowedSigns() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		return operand == 2 && callsIntrinsic(in, "copysign") && in.Typ.Lanes() > 1 && sourceOf(in, operand).Op == ir.OpFPTrunc
	})
}

// hideFractionLimits keeps a fraction that the source works out by hand from becoming v_fract, which
// gives NaN for infinity. Its mark is the limit, the largest number below 1. It runs before the optimiser.
func (m module) hideFractionLimits() {
	belowOne := map[*ir.Type]uint64{ir.Half: 0x3BFF, ir.Float: math.MaxUint32>>2 - 1<<23, ir.Double: math.MaxUint64>>2 - 1<<52}
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		return anyLane(in.Operands[operand], func(c *ir.Const) bool { return c.Kind == ir.ConstFloat && c.Bits == belowOne[c.Typ] })
	})
}

func isConstant(v ir.Value) bool {
	_, ok := v.(*ir.Const)
	return ok
}

func isZero(c *ir.Const) bool { return c.Bits<<(65-min(c.Typ.Bits, 64)) == 0 }
