package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// A loopNest has the natural loops of a function, each known by its header.
type loopNest struct {
	// order has the reachable blocks with those of each loop together, and only back edges against it.
	order []*ir.Block
	// around lists the loops that a block is in, from the outermost.
	around map[*ir.Block][]*ir.Block
}

// findLoops leaves out the cycles that can be entered at two places, and reports whether there is none.
func findLoops(fn *ir.Function) (_ loopNest, reducible bool) {
	n := loopNest{fn.ReversePostOrder(), map[*ir.Block][]*ir.Block{}}
	number, predecessors := map[*ir.Block]int{}, map[*ir.Block][]*ir.Block{}
	for i, block := range n.order {
		number[block] = i
		for _, next := range block.Terminator().Successors() {
			predecessors[next] = append(predecessors[next], block)
		}
	}
	reducible = true
	for _, header := range n.order {
		var body []*ir.Block
		work := slices.DeleteFunc(slices.Clone(predecessors[header]), func(from *ir.Block) bool { return number[from] < number[header] })
		for ; len(work) > 0; work = work[1:] {
			switch block := work[0]; {
			case number[block] < number[header]:
				for _, block := range body {
					n.around[block] = n.around[block][:len(n.around[block])-1]
				}
				work, reducible = work[:1], false
			case n.innermost(block) != header:
				n.around[block], body = append(n.around[block], header), append(body, block)
				if block != header {
					work = append(work, predecessors[block]...)
				}
			}
		}
	}
	path := func(block *ir.Block) []*ir.Block { return append(slices.Clip(n.around[block]), block) }
	slices.SortFunc(n.order, func(a, b *ir.Block) int {
		return slices.CompareFunc(path(a), path(b), func(x, y *ir.Block) int { return number[x] - number[y] })
	})
	return n, reducible
}

// innermost returns nil for a block that is in no loop.
func (n loopNest) innermost(block *ir.Block) *ir.Block {
	if loops := n.around[block]; len(loops) > 0 {
		return loops[len(loops)-1]
	}
	return nil
}

// contains takes nil for the whole function.
func (n loopNest) contains(loop, block *ir.Block) bool {
	return loop == nil || slices.Contains(n.around[block], loop)
}

// splitEdge puts an empty block on the way from one block to another, and returns a builder for it.
// The caller ends it with the branch.
func (b builder) splitEdge(from, to *ir.Block) builder {
	b = b.newBlock()
	for i, operand := range from.Terminator().Operands {
		if operand == to {
			from.Terminator().Operands[i] = b.block
		}
	}
	for _, phi := range to.Phis() {
		var others, moved []ir.Value
		for value, block := range phi.Incoming() {
			if block == from {
				moved = []ir.Value{value, b.block} // once, even for several cases of a switch
			} else {
				others = append(others, value, block)
			}
		}
		phi.Operands = slices.Concat(others, moved)
	}
	return b
}
