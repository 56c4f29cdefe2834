package pass

import (
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// withholdByteDots keeps sums of products of bytes from becoming v_dot4.
func (m module) withholdByteDots() {
	m.withhold("dot7-insts", []string{"amdgcn.udot4", "amdgcn.udot8", "amdgcn.fdot2"}, func(in *ir.Inst) bool {
		return in.Op == ir.OpMul || callsIntrinsic(in, "amdgcn.mul")
	})
}

// withholdHalfDots keeps sums of products of halves from becoming v_dot2.
func (m module) withholdHalfDots() {
	m.withhold("dot10-insts", []string{"amdgcn.fdot2"}, func(in *ir.Inst) bool { return in.Op == ir.OpFPExt })
}

// withholdTruthTables keeps trees of logic from becoming v_bitop3.
func (m module) withholdTruthTables() {
	m.withhold("bitop3-insts", []string{"amdgcn.bitop3"}, func(in *ir.Inst) bool {
		return (in.Op == ir.OpAnd || in.Op == ir.OpOr || in.Op == ir.OpXor) && in.Typ.Scalar() != ir.I1
	})
}

// withholdHalfRegisters keeps the selector from taking words apart, as a scalar register has no upper half to name.
func (m module) withholdHalfRegisters() {
	m.withhold("real-true16", nil, func(in *ir.Inst) bool {
		return (in.Op == ir.OpShl || in.Op == ir.OpZExt) && in.Typ.Scalar() == ir.I32 || in.Typ.Lanes() > 1 && in.Typ.Elem == ir.I8
	})
}

// withhold takes a feature of the processor from each function, so that the selector does not use it
// unasked. A function with one of its intrinsics, or with assembly, must keep it; there the
// instructions that the faulty pattern is made of are hidden from their users.
func (m module) withhold(feature string, intrinsics []string, isInPattern func(*ir.Inst) bool) {
	asks := map[*ir.Function]bool{}
	for fn, in := range m.Instructions() {
		if in.Call != nil {
			_, isAssembly := in.Operands[0].(*ir.Asm)
			asks[fn] = asks[fn] || isAssembly || callsIntrinsic(in, intrinsics...)
		}
	}
	for _, fn := range m.Functions {
		if len(fn.Blocks) > 0 && !asks[fn] {
			fn.Attrs = fn.Attrs.With(ir.Attr{Key: featuresKey, Value: strings.TrimPrefix(fn.Attrs.Value(featuresKey)+",-"+feature, ","), Quoted: true})
		}
	}
	m.fenceOperands(func(fn *ir.Function, in *ir.Inst, operand int) bool {
		return asks[fn] && isInPattern(sourceOf(in, operand))
	})
}
