package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// keepChoicesOfZero keeps x < y ? x : y and the like from becoming a minimum or maximum where the sign of a
// zero is at stake. That instruction orders -0 before +0, and LLVM 23 also lets it turn 0 - x into -x.
func (m module) keepChoicesOfZero() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if picksCompared(in) && !in.Flags.Has(ir.NoSignedZeros) && (mayTieZeros(in) || addsZero(sourceOf(in, 1)) || addsZero(sourceOf(in, 2))) {
			in.Operands[0] = b.emit(ir.OpFreeze, in.Operands[0].Type(), in.Operands[0])
		}
		return nil
	})
}

func addsZero(in *ir.Inst) bool {
	return (in.Op == ir.OpFAdd || in.Op == ir.OpFSub) && slices.ContainsFunc(in.Operands, hasZero)
}

func hasZero(v ir.Value) bool { return v.Type().Scalar().Kind == ir.FloatKind && anyLane(v, isZero) }

// mayChooseZero reports a module that orders floats against zero, or against a variable that no
// fence hides, which the optimiser may find to be zero.
func (m module) mayChooseZero() bool {
	return m.hasInstruction(func(in *ir.Inst) bool {
		if in.Flags.Has(ir.NoSignedZeros) {
			return false
		}
		if in.Op != ir.OpFCmp {
			return addsZero(in)
		}
		x, y := in.Operands[0], in.Operands[1]
		switch in.Pred {
		case ir.FOLT, ir.FULT, ir.FOGE, ir.FUGE:
		case ir.FOGT, ir.FUGT, ir.FOLE, ir.FULE:
			x, y = y, x
		default:
			return false
		}
		// In 0 < x, a tie goes the way that the instruction does.
		isMinusZero := func(c *ir.Const) bool { return isZero(c) && c.Bits != 0 }
		return hasZero(y) || anyLane(x, isMinusZero) || comparesBareVariables(in)
	})
}
