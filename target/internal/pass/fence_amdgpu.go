package pass

import "github.com/tricc/tricc/target/internal/ir"

// fenceOperands hides from instruction selection where each picked operand comes from, and so keeps
// a faulty pattern from matching.
func (m module) fenceOperands(picks func(fn *ir.Function, user *ir.Inst, operand int) bool) {
	// The users in a block share a fence, and so a quotient and a remainder their division.
	type use struct {
		block *ir.Block
		value ir.Value
	}
	hidden := map[use]ir.Value{}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		for i, operand := range in.Operands {
			if in.Op != ir.OpPhi && picks(b.fn, in, i) {
				key := use{b.block, operand}
				if hidden[key] == nil {
					hidden[key] = b.hide(operand)
				}
				in.Operands[i] = hidden[key]
			}
		}
		return nil
	})
}

// hide passes a value through the intrinsic that is a plain copy in any function but a pixel shader. Unlike
// inline assembly it is no source of divergence, and unlike llvm.arithmetic.fence it suits both kinds of register.
func (b builder) hide(v ir.Value) ir.Value {
	as := func(there ir.Op, t *ir.Type, back ir.Op) ir.Value {
		return b.convert(back, b.hide(b.convert(there, v, t)), v.Type())
	}
	switch t := v.Type(); {
	case t.Kind == ir.VectorKind:
		return b.eachLane(v, b.hide)
	case t.Bits == 32 || t.Bits == 64:
		return b.call(ir.IntrinsicName("amdgcn.softwqm", t), t, v)
	case t.Kind == ir.FloatKind:
		return as(ir.OpBitCast, b.Types.Int(t.Bits), ir.OpBitCast)
	case t.Bits%32 == 0:
		return as(ir.OpBitCast, b.Types.Vector(t.Bits/32, ir.I32), ir.OpBitCast)
	default:
		return as(ir.OpZExt, b.Types.Int((t.Bits+31)&^31), ir.OpTrunc)
	}
}

// sourceOf returns the instruction that makes an operand, or one without an opcode or a result.
func sourceOf(in *ir.Inst, operand int) *ir.Inst {
	if source, ok := in.Operands[operand].(*ir.Inst); ok {
		return source
	}
	return &ir.Inst{Typ: ir.Void}
}

// anyLane reports whether a value is a constant, with a lane that passes a test.
func anyLane(v ir.Value, holds func(*ir.Const) bool) bool {
	c, ok := v.(*ir.Const)
	if !ok || c.Typ.Kind != ir.VectorKind {
		return ok && (c.Kind == ir.ConstInt || c.Kind == ir.ConstFloat) && holds(c)
	}
	for lane := range c.Typ.Len {
		if anyLane(c.Member(lane), holds) {
			return true
		}
	}
	return false
}
