// Package lower rewrites what OpenCL's SPIR-V has no instruction for, or runtimes get wrong. It works
// on SPIR-V since only a link may see all the code that is involved.
package lower

import (
	"slices"

	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// call returns an instruction that calls a function.
func call(b *spirv.Builder, result, callee spirv.ID, args ...spirv.ID) spirv.Inst {
	return spirv.Inst{Op: spec.OpFunctionCall, Type: result, Result: b.NewID(), Operands: append(spirv.Words(callee), spirv.Words(args...)...)}
}

func block(label spirv.ID, insts ...spirv.Inst) spirv.Block {
	return spirv.Block{Label: spirv.Inst{Op: spec.OpLabel, Result: label}, Insts: insts}
}

func do(op spec.Op, operands ...spirv.ID) spirv.Inst {
	return spirv.Inst{Op: op, Operands: spirv.Words(operands...)}
}

// prepend puts an instruction at the start of a function's code, which is after its variables.
func prepend(f *spirv.Func, in spirv.Inst) {
	entry, at := &f.Blocks[0], 0
	for i, other := range entry.Insts {
		if other.Op == spec.OpVariable {
			at = i + 1
		}
	}
	entry.Insts = slices.Insert(entry.Insts, at, in)
}

// addParameters gives a function more of them, and the type that goes with that.
func addParameters(b *spirv.Builder, f *spirv.Func, params ...spirv.Inst) {
	signature := slices.Clone(b.Def(f.Def.ID(1)).Operands)
	for _, param := range params {
		signature = append(signature, uint32(param.Type))
	}
	f.Def.Operands = []uint32{f.Def.Operands[0], uint32(b.Type(spec.OpTypeFunction, signature...))}
	f.Params = append(f.Params, params...)
}

func entries(m *spirv.Module) map[spirv.ID]bool {
	isEntry := map[spirv.ID]bool{}
	for _, in := range m.EntryPoints {
		isEntry[in.ID(1)] = true
	}
	return isEntry
}
