package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// splitIrreducibleEdges gives a block of its own to each edge from a branch to a join, in a function with
// a cycle that can be entered at two places. LLVM sends such a cycle's entries through one hub. It takes
// a block to have no other edge to them than the one that it moves, and not to be an entry itself.
func (m module) splitIrreducibleEdges() {
	for _, fn := range m.Functions {
		if _, reducible := findLoops(fn); reducible {
			continue
		}
		incoming := map[*ir.Block]int{}
		for _, block := range fn.Blocks {
			for _, next := range block.Terminator().Successors() {
				incoming[next]++
			}
		}
		for _, block := range slices.Clone(fn.Blocks) {
			for _, next := range slices.Compact(block.Terminator().Successors()) {
				if incoming[next] > 1 {
					builder{module: m, fn: fn}.splitEdge(block, next).emit(ir.OpBr, ir.Void, next)
				}
			}
		}
	}
}
