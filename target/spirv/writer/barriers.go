package writer

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
)

// A barrierFlow is a function's control flow around its barriers.
type barrierFlow struct {
	blocks     []*ir.Block // in reverse post-order
	index      map[*ir.Block]int
	hasBarrier []bool
	// latchOf is, for each block, the latch of its innermost loop, or noLoop.
	latchOf []int
}

const noLoop = -1

// hasPlainBarriers reports the shape of a tiled product or a reduction: loops that end only at their latches,
// barriers that each turn of their loop passes, and no branch whose arms rejoin other paths one by one.
func hasPlainBarriers(fn *ir.Function, isBarrier func(*ir.Inst) bool) bool {
	f := barrierFlow{blocks: fn.ReversePostOrder(), index: map[*ir.Block]int{}}
	all := make([]int, len(f.blocks))
	for i, block := range f.blocks {
		all[i], f.index[block] = i, i
		f.hasBarrier, f.latchOf = append(f.hasBarrier, slices.ContainsFunc(block.Insts, isBarrier)), append(f.latchOf, noLoop)
	}
	predecessors := make([][]int, len(all))
	for i := range all {
		for _, next := range f.successors(i) {
			predecessors[next] = append(predecessors[next], i)
		}
	}
	for header := range slices.Backward(all) { // inner loops first
		for _, latch := range predecessors[header] {
			if latch >= header && !f.addLoop(header, latch, predecessors) {
				return false
			}
		}
	}
	return !f.maySkipBarrier(all, noLoop) && !f.rejoinsApart()
}

func (f *barrierFlow) successors(i int) (next []int) {
	for _, block := range f.blocks[i].Terminator().Successors() {
		next = append(next, f.index[block])
	}
	return next
}

// addLoop reports whether the loop is plain.
func (f *barrierFlow) addLoop(header, latch int, predecessors [][]int) bool {
	body, inside := []int{latch}, map[int]bool{latch: true}
	for n := 0; n < len(body); n++ {
		for _, i := range predecessors[body[n]] {
			if body[n] != header && !inside[i] {
				body, inside[i] = append(body, i), true
			}
		}
	}
	slices.Sort(body)
	for _, i := range body {
		if i != latch && slices.ContainsFunc(f.successors(i), func(next int) bool { return !inside[next] }) {
			return false
		}
		if f.latchOf[i] == noLoop {
			f.latchOf[i] = latch
		}
	}
	return body[0] == header && !f.maySkipBarrier(body, latch)
}

// maySkipBarrier reports a way through a loop's body, or the function, around a barrier that is in no inner loop.
func (f *barrierFlow) maySkipBarrier(body []int, latch int) bool {
	furthest := 0 // that any branch so far leads
	for _, i := range body {
		if furthest > i && f.hasBarrier[i] && f.latchOf[i] == latch {
			return true
		}
		if next := f.successors(i); next != nil {
			furthest = max(furthest, slices.Max(next))
		} else {
			furthest = len(f.blocks)
		}
	}
	return false
}

// rejoinsApart reports two ways from one stop to another that enter, at different blocks, code which a third
// stop also leads to. A stop is a barrier, or a latch, where PoCL may put one. Jump threading makes this shape.
func (f *barrierFlow) rejoinsApart() bool {
	isStop := func(i int) bool { return f.hasBarrier[i] || f.latchOf[i] == i }
	// Stops that share a bit only make the answer more careful.
	ahead := make([]uint64, len(f.blocks))
	for i := range slices.Backward(f.blocks) {
		if next := f.successors(i); isStop(i) || next == nil {
			ahead[i] = 1 << (i % 64)
		} else {
			for _, n := range next {
				ahead[i] |= ahead[n]
			}
		}
	}
	// An area is the blocks whose last stop, or last join of two areas, is the same block.
	area, from := make([]int, len(f.blocks)), make([][]int, len(f.blocks))
	leftFor := map[int]uint64{}
	for i := range f.blocks {
		slices.Sort(from[i])
		areas := slices.Compact(from[i])
		if area[i] = i; len(areas) == 1 && !isStop(i) {
			area[i] = areas[0]
		}
		for _, a := range areas {
			if len(areas) > 1 {
				if leftFor[a]&ahead[i] != 0 {
					return true
				}
				leftFor[a] |= ahead[i]
			}
		}
		for _, next := range f.successors(i) {
			from[next] = append(from[next], area[i])
		}
	}
	return false
}
