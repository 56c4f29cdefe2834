package writer

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
)

// guardKernels keeps PoCL 7.1 from having all work-items follow the first at a branch. It may do so after
// any barrier that is not passed exactly once, and it puts barriers of its own into loops.
// A guard is code that no work-item runs, behind a test that a GPU's compiler folds and PoCL cannot.
func guardKernels(m *ir.Module, size *ir.Type) {
	callers := ir.SymbolGraph{}
	var loops, barriers []*ir.Symbol
	for _, fn := range m.Functions {
		if hasCycle(fn) {
			loops = append(loops, &fn.Symbol)
		} else if b, ok := builtins.Recognize(fn.Name); ok && slices.Contains([]builtins.Form{builtins.Barrier, builtins.AsyncCopy, builtins.Group}, b.Form) {
			barriers = append(barriers, &fn.Symbol)
		}
		for in := range fn.Instructions() {
			if callee := in.Callee(); callee != nil {
				callers[&callee.Symbol] = append(callers[&callee.Symbol], &fn.Symbol)
			}
		}
	}
	hasLoop, hasBarrier, g := callers.Reach(loops), callers.Reach(barriers), guard{m, size}
	callsBarrier := func(in *ir.Inst) bool { return in.Callee() != nil && hasBarrier[&in.Callee().Symbol] != nil }
	// What becomes of a helper's control flow shows only once PoCL has inlined it.
	callsHelper := func(in *ir.Inst) bool {
		callee := in.Callee()
		return callee != nil && callee.Blocks != nil && (hasLoop[&callee.Symbol] != nil || hasBarrier[&callee.Symbol] != nil)
	}
	for _, kernel := range m.Kernels() {
		switch {
		case hasBarrier[&kernel.Symbol] == nil && hasLoop[&kernel.Symbol] == nil:
		case hasBarrier[&kernel.Symbol] == nil:
			// PoCL takes no loop behind a test of the local id for one that all work-items run alike.
			g.prepend(kernel, "_Z12get_local_idj", returning())
		case slices.ContainsFunc(slices.Collect(kernel.Instructions()), callsHelper) || !hasPlainBarriers(kernel, callsBarrier):
			loop := g.loopWithTwoExits()
			g.prepend(kernel, "_Z12get_group_idj", loop...)
			g.separateVariables(kernel, loop[len(loop)-1])
		}
	}
}

type guard struct {
	*ir.Module
	size *ir.Type
}

// prepend has a kernel go to the first of some blocks if an id is -1.
func (g guard) prepend(kernel *ir.Function, query string, blocks ...*ir.Block) {
	id, entry := g.id(query, 0), &ir.Block{}
	entry.Insts = append([]*ir.Inst{id}, branchIfEqual(id, ir.NewInt(g.size, -1), blocks[0], kernel.Blocks[0])...)
	kernel.Blocks = slices.Concat([]*ir.Block{entry}, kernel.Blocks, blocks)
}

// separateVariables has a block of the guard store to each variable that must stay in memory. Under "cbs", PoCL gives all work-items
// one copy of a variable that is used only between two barriers, though a loop may come back to it.
func (g guard) separateVariables(kernel *ir.Function, unreached *ir.Block) {
	isKept := map[ir.Value]bool{}
	for in := range kernel.Instructions() {
		for i, operand := range in.Operands {
			isAccess := (in.Op == ir.OpLoad || in.Op == ir.OpStore) && i == len(in.Operands)-1
			if variable, ok := operand.(*ir.Inst); ok && variable.Op == ir.OpAlloca && !isAccess && (in.Callee() == nil || !strings.HasPrefix(in.Callee().Name, "llvm.lifetime")) {
				isKept[variable] = true
			}
		}
	}
	var variables, stores []*ir.Inst
	kernel.Rebuild(func(list []*ir.Inst, in *ir.Inst) []*ir.Inst {
		if !isKept[in] {
			return append(list, in)
		}
		id := g.id("_Z12get_local_idj", 0)
		low := ir.NewCast(ir.OpTrunc, id, ir.I8)
		variables, stores = append(variables, in), append(stores, id, low, &ir.Inst{Op: ir.OpStore, Typ: ir.Void, Flags: ir.Volatile, Align: 1, Operands: []ir.Value{low, in}})
		return list
	})
	kernel.Prepend(variables)
	unreached.Insts = append(stores, unreached.Insts...)
}

// loopWithTwoExits has barriers, and so makes PoCL compile the kernel by its other method, "cbs",
// which is sound, and up to ten times slower.
func (g guard) loopWithTwoExits() []*ir.Block {
	before, header, latch, exit := &ir.Block{}, &ir.Block{}, &ir.Block{}, returning()
	barrier := func() *ir.Inst {
		return ir.NewCall(g.AddFunction("_Z7barrierj", g.Types.Func(ir.Void, []*ir.Type{ir.I32}, false)), ir.NewInt(ir.I32, 1))
	}
	y, z := g.id("_Z12get_group_idj", 1), g.id("_Z12get_group_idj", 2)
	count := &ir.Inst{Op: ir.OpPhi, Typ: g.size}
	next := &ir.Inst{Op: ir.OpAdd, Typ: g.size, Operands: []ir.Value{count, ir.NewInt(g.size, 1)}}
	count.Operands = []ir.Value{ir.NewInt(g.size, 0), before, next, latch}
	before.Insts = []*ir.Inst{y, z, {Op: ir.OpBr, Typ: ir.Void, Operands: []ir.Value{header}}}
	header.Insts = append([]*ir.Inst{count, barrier()}, branchIfEqual(count, y, exit, latch)...)
	latch.Insts = append([]*ir.Inst{next, barrier()}, branchIfEqual(count, z, exit, header)...)
	return []*ir.Block{before, header, latch, exit}
}

func (g guard) id(query string, dimension int64) *ir.Inst {
	return ir.NewCall(g.AddFunction(query, g.Types.Func(g.size, []*ir.Type{ir.I32}, false)), ir.NewInt(ir.I32, dimension))
}

func returning() *ir.Block { return &ir.Block{Insts: []*ir.Inst{{Op: ir.OpRet, Typ: ir.Void}}} }

func branchIfEqual(x, y ir.Value, then, otherwise *ir.Block) []*ir.Inst {
	equal := &ir.Inst{Op: ir.OpICmp, Pred: ir.EQ, Typ: ir.I1, Operands: []ir.Value{x, y}}
	return []*ir.Inst{equal, {Op: ir.OpBr, Typ: ir.Void, Operands: []ir.Value{equal, then, otherwise}}}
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
