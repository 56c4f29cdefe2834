package pass

import (
	"math/bits"

	"github.com/tricc/tricc/target/internal/ir"
)

// maskGuardedCounts masks the count of a shift if it comes from 64 bits that are also compared. In
// "n < 64 ? x << n : 0" the comparison would be dropped, though PTX's shifts see only 32 bits of n.
func (m module) maskGuardedCounts() {
	compared := map[ir.Value]bool{}
	for _, in := range m.Instructions() {
		if comparesWideIntegers(in) {
			compared[in.Operands[0]], compared[in.Operands[1]] = true, true
		}
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if shiftsByVariable(in) && compared[beforeResizing(in.Operands[1])] {
			mask := ir.NewInt(in.Typ.Scalar(), 1<<bits.Len(uint(in.Typ.Scalar().Bits-1))-1)
			in.Operands[1] = b.emit(ir.OpAnd, in.Typ, in.Operands[1], m.splat(in.Typ, mask))
		}
		return nil
	})
}

func (m module) mayGuardShift() bool {
	return m.hasInstruction(shiftsByVariable) && m.hasInstruction(comparesWideIntegers)
}

func comparesWideIntegers(in *ir.Inst) bool {
	return in.Op == ir.OpICmp && in.Operands[0].Type().Scalar().Bits > 32
}

func shiftsByVariable(in *ir.Inst) bool {
	return (in.Op == ir.OpShl || in.Op == ir.OpLShr) && !isConstant(in.Operands[1])
}

func beforeResizing(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Inst); ok && (in.Op == ir.OpTrunc || in.Op == ir.OpZExt || in.Op == ir.OpFreeze) {
		return beforeResizing(in.Operands[0])
	}
	return v
}

// extendSignedBits converts a signed bit to a float by way of an int, as it would give 1 in place of -1.
func (m module) extendSignedBits() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op == ir.OpSIToFP && in.Operands[0].Type().Scalar() == ir.I1 {
			in.Operands[0] = b.convert(ir.OpSExt, in.Operands[0], m.Types.WithScalar(in.Typ, ir.I32))
		}
		return nil
	})
}

func (m module) hasBfloat() bool {
	return m.hasInstruction(func(in *ir.Inst) bool { return in.Typ.Scalar() == ir.BFloat })
}

// truncateToBits converts a float to one bit by way of an int, as the bit would say whether the float is 0.
func (m module) truncateToBits() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpFPToSI && in.Op != ir.OpFPToUI || in.Typ.Scalar() != ir.I1 {
			return nil
		}
		return b.convert(ir.OpTrunc, b.convert(in.Op, in.Operands[0], m.Types.WithScalar(in.Typ, ir.I32)), in.Typ)
	})
}

// compareShortPairs compares pairs of 16 bits lane by lane, as a mask of that shape cannot be selected.
func (m module) compareShortPairs() {
	m.scalarise(func(in *ir.Inst) bool {
		return (in.Op == ir.OpICmp || in.Op == ir.OpFCmp) && in.Operands[0].Type().Scalar().Bits == 16
	})
}

// extendHalvesSingly widens vectors of half lane by lane, or a load that comes before would swallow the conversion.
func (m module) extendHalvesSingly() {
	m.scalarise(func(in *ir.Inst) bool { return in.Op == ir.OpFPExt })
}

// rebuildHalfVectors sets a lane by putting all of them into a new vector, which the selector takes as one step.
func (m module) rebuildHalfVectors() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpInsertElement || in.Typ.Elem != ir.Half || isConstant(in.Operands[0]) || !isConstant(in.Operands[2]) {
			return nil
		}
		set, _ := ir.IntValue(in.Operands[2])
		var vector ir.Value = ir.NewPoison(in.Typ)
		for lane := range in.Typ.Len {
			value := in.Operands[1]
			if int64(lane) != set {
				value = b.emit(ir.OpExtractElement, ir.Half, in.Operands[0], i32(lane))
			}
			vector = b.emit(ir.OpInsertElement, in.Typ, vector, value, i32(lane))
		}
		return vector
	})
}

// scalarise gives the instructions that are picked one of their own for each lane.
func (m module) scalarise(picks func(*ir.Inst) bool) {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Typ.Kind != ir.VectorKind || !picks(in) {
			return nil
		}
		return b.lanewise(in.Typ, in.Operands, func(scalars []ir.Value) ir.Value {
			return b.add(&ir.Inst{Op: in.Op, Pred: in.Pred, Flags: in.Flags, Typ: in.Typ.Elem, Operands: scalars})
		})
	})
}

// shiftBeforeMasking keeps (x & mask) >> n from becoming an unsigned field where the shift is signed.
func (m module) shiftBeforeMasking() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpAShr || !isConstant(in.Operands[1]) {
			return nil
		}
		masked := sourceOf(in, 0)
		if masked.Op != ir.OpAnd {
			return nil
		}
		shift := func(v ir.Value) ir.Value { return b.emit(ir.OpAShr, in.Typ, v, in.Operands[1]) }
		return b.emit(ir.OpAnd, in.Typ, shift(masked.Operands[0]), shift(masked.Operands[1]))
	})
}

// permuteSwappedBytes reverses bytes with prmt. Of the shifts and masks that would do it, some get lost
// where only part of the result is used.
func (m module) permuteSwappedBytes() {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if !callsIntrinsic(in, "bswap") || in.Typ.Scalar().Bits%32 != 0 {
			return nil
		}
		return b.eachLane(in.Args()[0], func(v ir.Value) ir.Value {
			t := v.Type()
			var swapped ir.Value = ir.NewInt(t, 0)
			for at := 0; at < t.Bits; at += 32 {
				word := b.resize(b.emit(ir.OpLShr, t, v, ir.NewInt(t, int64(at))), 32, false)
				word = b.resize(b.call("llvm.nvvm.prmt", ir.I32, word, i32(0), i32(0x0123)), t.Bits, false)
				swapped = b.emit(ir.OpOr, t, swapped, b.emit(ir.OpShl, t, word, ir.NewInt(t, int64(t.Bits-32-at))))
			}
			return swapped
		})
	})
}
