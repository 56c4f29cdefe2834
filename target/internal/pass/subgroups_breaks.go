package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/xslices"
)

// keepBreaksInLoops is for a non-uniform function that is called just before a break or a return. Only the work-items
// that leave in the same round make that call together, but to LLVM it is after the loop, where all have met again.
// Only the order of the blocks tells the two apart, and only as clang has written them.
func (m module) keepBreaksInLoops() {
	if !m.AsWritten {
		return
	}
	var leaves []*ir.Symbol
	for fn := range m.findBuiltins(func(o builtins.Overload) bool { return o.Form == builtins.NonUniform }) {
		leaves = append(leaves, &fn.Symbol)
	}
	if leaves == nil {
		return
	}
	dependents := m.usersOfSymbols().Reach(leaves)
	for _, fn := range m.Functions {
		if fn.Blocks != nil && dependents[&fn.Symbol] != nil {
			builder{module: m, fn: fn}.keepBreaks(func(in *ir.Inst) bool { return in.Callee() != nil && dependents[&in.Callee().Symbol] != nil })
		}
	}
}

func (b builder) keepBreaks(isNonUniform func(*ir.Inst) bool) {
	loops, _ := findLoops(b.fn)
	last := map[*ir.Block]*ir.Block{}
	for _, block := range b.fn.Blocks {
		for _, header := range loops.around[block] {
			last[header] = block
		}
	}
	var open []*ir.Block // the loops in whose text a block is
	latches := map[*ir.Block]*ir.Block{}
	for _, block := range b.fn.Blocks {
		if last[block] != nil {
			open = append(open, block)
		}
		if n := len(open); n > 0 && !loops.contains(open[n-1], block) && slices.ContainsFunc(block.Insts, isNonUniform) && b.mayRepeat(block, open[n-1]) {
			header := open[n-1]
			if latches[header] == nil {
				latches[header] = b.joinBackEdges(header, loops)
			}
			b.feignBranch(block, latches[header])
		}
		open = slices.DeleteFunc(open, func(header *ir.Block) bool { return last[header] == block })
	}
}

// mayRepeat is false for a block that a goto reaches from outside the loop.
func (b builder) mayRepeat(block, header *ir.Block) bool {
	outside := xslices.Reach(func(from *ir.Block) []*ir.Block {
		return xslices.Pick(from == header, nil, from.Terminator().Successors())
	}, b.fn.Blocks[0])
	return !slices.Contains(outside, block) && len(header.Phis()) == 0
}

// joinBackEdges gives a loop one latch. Were that empty it would go, and AMD's structurizer make a loop of each edge.
func (b builder) joinBackEdges(header *ir.Block, loops loopNest) *ir.Block {
	b = b.newBlock()
	for _, from := range loops.order {
		if loops.contains(header, from) {
			replaceOperand(from.Terminator(), header, b.block)
		}
	}
	b.call("llvm.sideeffect", ir.Void)
	b.emit(ir.OpBr, ir.Void, header)
	return b.block
}

// feignBranch gives a block an edge that is never taken, and that the optimiser cannot rule out.
func (b builder) feignBranch(block, to *ir.Block) {
	rest := b.newBlock()
	rest.add(block.Terminator())
	for _, next := range block.Terminator().Successors() {
		for _, phi := range next.Phis() {
			replaceOperand(phi, block, rest.block)
		}
	}
	b.block, block.Insts = block, block.Insts[:len(block.Insts)-1]
	someone := b.callOpenCL("sub_group_non_uniform_any", ir.I32, []mangle.Base{mangle.Int}, i32(1))
	b.emit(ir.OpBr, ir.Void, b.is(someone, ir.NE, 0), rest.block, to)
}

func replaceOperand(in *ir.Inst, old, next ir.Value) {
	for i, operand := range in.Operands {
		if operand == old {
			in.Operands[i] = next
		}
	}
}
