package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// guardLoops starts each kernel that has loops and no barrier with a return that no work-item takes.
//
// PoCL 7.1 puts barriers of its own into a loop that it knows all work-items to run alike, and may then have
// all of them follow the first at a later branch. It knows that of no loop behind a test of the local id.
// A kernel's own barriers would become conditional, which PoCL gets wrong in other ways.
func guardLoops(m *ir.Module, size *ir.Type) {
	callers := ir.SymbolGraph{}
	var loops, barriers []*ir.Symbol
	for _, fn := range m.Functions {
		if hasCycle(fn) {
			loops = append(loops, &fn.Symbol)
		} else if b, ok := builtins.Recognize(fn.Name); ok && b.Form.IsCollective() {
			barriers = append(barriers, &fn.Symbol)
		}
		for in := range fn.Instructions() {
			if callee := in.Callee(); callee != nil {
				callers[&callee.Symbol] = append(callers[&callee.Symbol], &fn.Symbol)
			}
		}
	}
	hasLoop, hasBarrier := callers.Reach(loops), callers.Reach(barriers)
	var localID *ir.Function
	for _, kernel := range m.Kernels() {
		if hasLoop[&kernel.Symbol] == nil || hasBarrier[&kernel.Symbol] != nil {
			continue
		}
		if localID == nil {
			localID = m.AddFunction("_Z12get_local_idj", m.Types.Func(size, []*ir.Type{ir.I32}, false))
		}
		id, exit := ir.NewCall(localID, ir.NewInt(ir.I32, 0)), &ir.Block{Insts: []*ir.Inst{{Op: ir.OpRet, Typ: ir.Void}}}
		never := &ir.Inst{Op: ir.OpICmp, Pred: ir.EQ, Typ: ir.I1, Operands: []ir.Value{id, ir.NewInt(size, -1)}}
		branch := &ir.Inst{Op: ir.OpBr, Typ: ir.Void, Operands: []ir.Value{never, exit, kernel.Blocks[0]}}
		kernel.Blocks = slices.Concat([]*ir.Block{{Insts: []*ir.Inst{id, never, branch}}}, kernel.Blocks, []*ir.Block{exit})
	}
}

func hasCycle(fn *ir.Function) bool {
	passed := map[*ir.Block]bool{}
	for _, block := range fn.ReversePostOrder() {
		passed[block] = true
		if slices.ContainsFunc(block.Terminator().Successors(), func(next *ir.Block) bool { return passed[next] }) {
			return true
		}
	}
	return false
}
