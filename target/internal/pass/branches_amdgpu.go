package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// guardJoins gives an empty block to each one that jumps straight to a phi.
//
// The structurizer moves a cheap instruction, such as a negation or the choice of a vector's element, out
// of an "else" block if it feeds a phi. It then rewires the phi as if only two paths met there. It looks
// no further than the block's own successor.
func (m module) guardJoins() {
	for _, fn := range m.Functions {
		guards := map[ir.Value]*ir.Block{}
		var blocks []*ir.Block
		for i, block := range fn.Blocks {
			blocks = append(blocks, block)
			jump := block.Terminator()
			if i > 0 && jump.Op == ir.OpBr && len(jump.Operands) == 1 && len(jump.Operands[0].(*ir.Block).Phis()) > 0 {
				guard := &ir.Block{Insts: []*ir.Inst{jump}}
				block.Insts[len(block.Insts)-1] = &ir.Inst{Op: ir.OpBr, Typ: ir.Void, Operands: []ir.Value{guard}}
				guards[block], blocks = guard, append(blocks, guard)
			}
		}
		fn.Blocks = blocks
		for in := range fn.Instructions() {
			for i := 1; in.Op == ir.OpPhi && i < len(in.Operands); i += 2 {
				if guard := guards[in.Operands[i]]; guard != nil {
					in.Operands[i] = guard
				}
			}
		}
	}
}

// hideBranchConditions gives a branch a copy of a uniform condition that something else uses too. The
// two would share the instruction that sets SCC, which a late peephole removes as if only the branch had it.
func (m module) hideBranchConditions() {
	selected, divergent := map[ir.Value]bool{}, map[ir.Value]bool{}
	for _, fn := range m.Functions {
		for _, block := range fn.ReversePostOrder() {
			for _, in := range block.Insts {
				divergent[in] = isDivergent(in, divergent)
				if in.Op == ir.OpSelect || in.Op == ir.OpZExt || in.Op == ir.OpSExt {
					selected[in.Operands[0]] = true
				}
			}
		}
	}
	m.fenceOperands(func(_ *ir.Function, in *ir.Inst, operand int) bool {
		if in.Op != ir.OpBr || !selected[in.Operands[operand]] || divergent[in.Operands[operand]] {
			return false
		}
		// The scalar unit compares narrower integers itself.
		test := sourceOf(in, operand)
		return test.Op != ir.OpICmp || test.Operands[0].Type().Bits != 32
	})
}

// isDivergent reports what surely differs among work-items, given what is known of its operands.
func isDivergent(in *ir.Inst, divergent map[ir.Value]bool) bool {
	if in.Call != nil && (in.Callee() == nil || in.Callee().Attrs.Has("convergent")) {
		return false // it may gather the lanes' values into one
	}
	return callsIntrinsic(in, "amdgcn.workitem.id") || slices.ContainsFunc(in.Operands, func(v ir.Value) bool { return divergent[v] })
}
