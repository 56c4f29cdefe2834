package pass

import (
	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

// hideZerosNearConversions keeps x < 0 ? 0 : (double)x from becoming x > 0 ? x : 0, which differs for -0.
// The conversion may come to the choice only as the optimiser inlines, so any in the module counts.
func (m module) hideZerosNearConversions() {
	if m.hasInstruction(func(in *ir.Inst) bool { return in.Op == ir.OpFPExt || in.Op == ir.OpFPTrunc }) {
		m.hideComparedZeros(func(test *ir.Inst) bool { return test.Typ == ir.I1 })
	}
}

// hideAllComparedZeros keeps x < 0 ? -0 : x from becoming x <= 0 ? -0 : x. Any arm may prove to be -0.
func (m module) hideAllComparedZeros() { m.hideComparedZeros(func(*ir.Inst) bool { return true }) }

func (m module) hideComparedZeros(picks func(test *ir.Inst) bool) {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpFCmp || !picks(in) || !isOrdering(in.Pred) || in.Flags.Has(ir.NoSignedZeros) {
			return nil
		}
		for side, operand := range in.Operands {
			if other := 1 - side; hasZero(operand) && !isConstant(in.Operands[other]) {
				// The optimiser would compare in the narrower type, but cannot with a hidden zero.
				if widened := sourceOf(in, other); widened.Op == ir.OpFPExt && in.Typ == ir.I1 {
					in.Operands[other], operand = widened.Operands[0], ir.NewZero(widened.Operands[0].Type())
				}
				in.Operands[side] = b.hideFloat(operand)
				break
			}
		}
		return nil
	})
}

// keepZerosOfMinima takes back the leave to ignore the sign of a zero, which clang gives unasked to fmin and fmax,
// and to all that their arguments compute. It is meant for the choice between +0 and -0.
func (m module) keepZerosOfMinima() {
	if !m.hasInstruction(func(in *ir.Inst) bool { return callsIntrinsic(in, "minnum", "maxnum") }) {
		return
	}
	for _, in := range m.Instructions() {
		if !in.Flags.Has(ir.Reassoc) {
			in.Flags &^= ir.NoSignedZeros
		}
	}
}

func isOrdering(p ir.Predicate) bool {
	switch p {
	case ir.FOLT, ir.FOLE, ir.FOGT, ir.FOGE, ir.FULT, ir.FULE, ir.FUGT, ir.FUGE:
		return true
	}
	return false
}

func (b builder) hideFloat(v ir.Value) ir.Value {
	if b.Target.Family == target.AMDGPU {
		return b.hide(v)
	}
	return b.call(ir.IntrinsicName("arithmetic.fence", v.Type()), v.Type(), v)
}

func isHidden(v ir.Value) bool {
	in, ok := v.(*ir.Inst)
	return ok && callsIntrinsic(in, "arithmetic.fence", "amdgcn.softwqm")
}
