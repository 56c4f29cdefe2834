package reader

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// isHint reports an instruction that only helps an optimiser.
func isHint(op spec.Op) bool {
	return slices.Contains([]spec.Op{
		spec.OpAliasDomainDeclINTEL, spec.OpAliasScopeDeclINTEL, spec.OpAliasScopeListDeclINTEL, spec.OpLoopControlINTEL,
		spec.OpSubgroupBlockPrefetchINTEL, spec.OpUntypedPrefetchKHR, spec.OpAssumeTrueKHR, spec.OpLifetimeStart, spec.OpLifetimeStop,
	}, op)
}

// plainForm writes what an extension's instruction computes, or returns nil. DPC++ uses these freely.
func (f *function) plainForm(in *spirv.Inst) ir.Value {
	switch in.Op {
	case spec.OpPtrCastToCrossWorkgroupALTERA, spec.OpCrossWorkgroupCastToPtrALTERA:
		f.derive(in)
		return f.value(in.ID(0))
	case spec.OpFreezeKHR:
		return f.op(ir.OpFreeze, f.value(in.ID(0)))
	case spec.OpFmaKHR:
		return f.intrinsic("fma", ir.FloatKind, f.operands(in, 0)...)
	case spec.OpArithmeticFenceEXT:
		return f.intrinsic("arithmetic.fence", ir.FloatKind, f.value(in.ID(0)))
	case spec.OpConvertBF16ToFINTEL:
		return f.cast(ir.OpBitCast, f.with(ir.OpShl, f.resize(f.value(in.ID(0)), ir.I32, false), 16), f.dataType(in.Type))
	case spec.OpConvertFToBF16INTEL:
		return f.resize(f.with(ir.OpLShr, f.roundAway(f.value(in.ID(0)), 16), 16), ir.I16, false)
	case spec.OpRoundFToTF32INTEL:
		return f.cast(ir.OpBitCast, f.roundAway(f.value(in.ID(0)), 13), f.dataType(in.Type))
	case spec.OpBitwiseFunctionINTEL:
		return f.truthTable(f.operands(in, 0)[:3], f.literal(in.ID(3)))
	}
	return nil
}

// roundAway returns the encoding of the nearest float whose lowest bits are 0. Ties go to even.
func (f *function) roundAway(x ir.Value, bits int64) ir.Value {
	const quiet = 1 << 22
	encoding := f.cast(ir.OpBitCast, x, f.types.WithScalar(x.Type(), ir.I32))
	isOdd := f.with(ir.OpAnd, f.with(ir.OpLShr, encoding, bits), 1)
	rounded := f.op(ir.OpAdd, f.with(ir.OpAdd, encoding, 1<<(bits-1)-1), isOdd)
	return f.with(ir.OpAnd, f.op(ir.OpSelect, f.compare(ir.FUNO, x, x), f.with(ir.OpOr, encoding, quiet), rounded), -1<<bits)
}

// truthTable looks up each bit of the result in a table, by those of the inputs, the lowest first.
func (f *function) truthTable(inputs []ir.Value, table uint64) ir.Value {
	var result ir.Value = number(inputs[0].Type(), 0)
	for row := range 1 << len(inputs) {
		var term ir.Value = number(result.Type(), -int64(table>>row&1))
		for i, input := range inputs {
			term = f.op(ir.OpAnd, term, f.with(ir.OpXor, input, int64(row>>i&1)-1))
		}
		result = f.op(ir.OpOr, result, term)
	}
	return result
}
