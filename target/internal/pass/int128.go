package pass

import (
	"github.com/tricc/tricc/target/internal/ir"
)

// lowerInt128 has the supplement divide and convert integers of 65 to 128 bits. A code generator
// would call the compiler's runtime library, which no GPU has.
func (m module) lowerInt128() {
	if !m.hasSupplement() {
		return
	}
	isWide := func(t *ir.Type) bool {
		return t.Scalar().Kind == ir.IntKind && 64 < t.Scalar().Bits && t.Scalar().Bits <= 128
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		switch in.Op {
		case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP:
			if isWide(in.Typ) || isWide(in.Operands[0].Type()) {
				return b.lanewise(in.Typ, in.Operands, func(scalars []ir.Value) ir.Value { return b.callWide(in.Op, in.Typ.Scalar(), scalars) })
			}
		}
		return nil
	})
}

// callWide calls the function of int128.cl that is named after an opcode. Each takes and gives its
// integers as a ulong2, which every target passes as it is.
func (b builder) callWide(op ir.Op, result *ir.Type, args []ir.Value) ir.Value {
	wide, halves, extend := b.Types.Int(128), b.Types.Vector(2, ir.I64), ir.OpZExt
	if op == ir.OpSDiv || op == ir.OpSRem || op == ir.OpSIToFP {
		extend = ir.OpSExt
	}
	for i, arg := range args {
		if arg.Type().Kind == ir.FloatKind {
			args[i] = b.convert(ir.OpFPExt, arg, ir.Double)
		} else {
			args[i] = b.convert(ir.OpBitCast, b.convert(extend, arg, wide), halves)
		}
	}
	name := "__tricc_" + op.String()
	switch {
	case result.Kind == ir.IntKind:
		return b.convert(ir.OpTrunc, b.convert(ir.OpBitCast, b.call(name, halves, args...), wide), result)
	case result == ir.Double:
		return b.call(name+"_double", result, args...)
	}
	// Every integer that a half does not overflow on is exact in a float.
	return b.convert(ir.OpFPTrunc, b.call(name+"_float", ir.Float, args...), result)
}
