package pass

import (
	"math/bits"

	"github.com/tricc/tricc/target/internal/ir"
)

// chooseOddLanes is for vectors whose length is no power of two. The selector has indexed moves only for the others.
func (m module) chooseOddLanes() {
	m.chooseLanes(func(in *ir.Inst) bool { return bits.OnesCount(uint(in.Operands[0].Type().Len)) > 1 })
}

// chooseWrittenBytes keeps the selector from writing a byte under the mask of a short.
func (m module) chooseWrittenBytes() {
	m.chooseLanes(func(in *ir.Inst) bool { return in.Op == ir.OpInsertElement && in.Typ.Elem == ir.I8 })
}

// chooseLanes reads and writes a variable lane by choices among all, where an instruction is picked.
func (m module) chooseLanes(picks func(*ir.Inst) bool) {
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Op != ir.OpExtractElement && in.Op != ir.OpInsertElement {
			return nil
		}
		vector, index := in.Operands[0], in.Operands[len(in.Operands)-1]
		t := vector.Type()
		if isConstant(index) || !picks(in) {
			return nil
		}
		lane := func(n int) ir.Value { return b.emit(ir.OpExtractElement, t.Elem, vector, i32(n)) }
		choose := func(n int, there, elsewhere ir.Value) ir.Value {
			return b.emit(ir.OpSelect, t.Elem, b.compare(ir.OpICmp, ir.EQ, index, ir.NewInt(index.Type(), int64(n))), there, elsewhere)
		}
		if in.Op == ir.OpExtractElement {
			read := lane(0)
			for n := 1; n < t.Len; n++ {
				read = choose(n, lane(n), read)
			}
			return read
		}
		written := vector
		for n := range t.Len {
			written = b.emit(ir.OpInsertElement, t, written, choose(n, in.Operands[1], lane(n)), i32(n))
		}
		return written
	})
}

// hideIndexedLoads keeps a vector's load from being narrowed to a variable lane. The new load would have
// no pointer on record, and so count as uniform.
func (m module) hideIndexedLoads() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		source := sourceOf(in, operand)
		for source.Op == ir.OpBitCast || source.Op == ir.OpFreeze {
			source = sourceOf(source, 0)
		}
		return in.Op == ir.OpExtractElement && operand == 0 && !isConstant(in.Operands[1]) && source.Op == ir.OpLoad
	})
}

// hideBitIndexes is for an index that the selector will compare with each lane's number. In IR, the optimiser
// has already made one comparison of two such.
func (m module) hideBitIndexes() {
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		if in.Op != ir.OpExtractElement && in.Op != ir.OpInsertElement || operand != len(in.Operands)-1 {
			return false
		}
		source := sourceOf(in, operand)
		for source.Op.IsCast() || source.Op == ir.OpFreeze {
			if source.Operands[0].Type() == ir.I1 {
				return true
			}
			source = sourceOf(source, 0)
		}
		return source.Op == ir.OpAnd && anyLane(source.Operands[1], func(mask *ir.Const) bool { return mask.Bits&(mask.Bits-1) == 0 })
	})
}
