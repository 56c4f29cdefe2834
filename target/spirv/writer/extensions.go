package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

func (f *function) onArguments(op spec.Op, t *ir.Type, args []value) value {
	return f.emit(op, xslices.Pick(t == ir.Void, value{}, value{typ: t}), args)
}

func (f *function) nonUniform(b *builtin, t *ir.Type, args []value) value {
	op, operands := spec.Op(b.Code), []value{f.word(uint32(spec.ScopeSubgroup))}
	switch {
	case b.TakesPredicate():
		args[0] = f.is(args[0], ir.NE, 0)
	case op == spec.OpGroupNonUniformBroadcast && args[1].known == nil:
		// That would need SPIR-V 1.5, which few runtimes take.
		return f.perLane(t, args[:1], func(lane []value) value {
			return f.op(spec.OpGroupNonUniformShuffle, t.Scalar(), operands[0], lane[0], args[1])
		})
	}
	if hasCluster := b.Operation == spec.GroupOperationClusteredReduce || len(args) == 3; hasCluster && args[len(args)-1].known == nil {
		f.refuse("calls %s with a size of cluster that is not a constant", b.Name)
	}
	if builtins.TakesOperation(op) {
		operands = append(operands, value{id: spirv.ID(b.Operation)})
	}
	if operands = append(operands, args...); builtins.GivesPredicate(op) {
		return f.resize(f.op(op, ir.I1, operands...), t.Bits, false)
	}
	return f.op(op, t, operands...)
}

// integerDot packs a vector too, since every device with the extension takes words.
func (f *function) integerDot(b *builtin, t *ir.Type, args []value) value {
	args[0], args[1] = f.bitcast(args[0], ir.I32), f.bitcast(args[1], ir.I32)
	if b.Signs == [2]bool{false, true} {
		slices.Reverse(args[:2])
	}
	// With the extension declared, the module need not be of SPIR-V 1.6.
	f.Add(spirv.Inst{Op: spec.OpExtension, Operands: spirv.AppendString(nil, "SPV_KHR_integer_dot_product")})
	f.Add(spirv.Inst{Op: spec.OpCapability, Operands: []uint32{uint32(spec.CapabilityDotProductInput4x8BitPacked)}})
	return f.emit(spec.Op(b.Code), value{typ: t}, args, uint32(spec.PackedVectorFormatPackedVectorFormat4x8Bit))
}
