package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// hideRepeatedLimits keeps y < K ? y : K from being dropped where y is x > K ? K : x. The optimiser
// takes both for the same minimum, but only the second lets a NaN through. As they may meet only
// by inlining, any constant counts that the module compares with from both sides, and so does any
// variable. That also keeps a choice from becoming a minimum where the variable proves to be zero.
func (m module) hideRepeatedLimits() {
	isUpper := map[limit]bool{}
	for _, in := range m.Instructions() {
		if l, side, ok := limitIn(in); ok && boundsAbove(in, side) {
			isUpper[l] = true
		}
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if l, side, ok := limitIn(in); ok && !boundsAbove(in, side) && isUpper[l] {
			in.Operands[side] = b.hideFloat(in.Operands[side])
		} else if ordersNaNs(in) && comparesBareVariables(in) {
			in.Operands[1] = b.hideFloat(in.Operands[1])
		}
		return nil
	})
}

// comparesBareVariables reports that neither side is a constant, nor behind a fence.
func comparesBareVariables(in *ir.Inst) bool {
	return !slices.ContainsFunc(in.Operands, isConstant) && !slices.ContainsFunc(in.Operands, isHidden)
}

func ordersNaNs(in *ir.Inst) bool {
	return in.Op == ir.OpFCmp && isOrdering(in.Pred) && !in.Flags.Has(ir.NoNaNs)
}

// A limit is a constant float, or the first lane of a vector, without the sign of a zero.
type limit struct {
	*ir.Type
	bits uint64
}

// limitIn finds the constant against which a comparison orders what may be a NaN.
func limitIn(in *ir.Inst) (l limit, side int, ok bool) {
	if !ordersNaNs(in) {
		return l, 0, false
	}
	for side, operand := range in.Operands {
		var first *ir.Const
		anyLane(operand, func(c *ir.Const) bool { first = c; return true })
		switch {
		case first == nil:
		case isZero(first):
			return limit{operand.Type(), 0}, side, true
		default:
			return limit{operand.Type(), first.Bits}, side, true
		}
	}
	return l, 0, false
}

// boundsAbove reports x > K and x >= K, and their negations, with the constant on one side.
func boundsAbove(in *ir.Inst, side int) bool {
	isGreater := in.Pred == ir.FOGT || in.Pred == ir.FOGE || in.Pred == ir.FULT || in.Pred == ir.FULE
	return isGreater == (side == 1)
}
