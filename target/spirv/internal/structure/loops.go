package structure

import (
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
	"github.com/tricc/tricc/target/spirv"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A loop's header has two edges, from the preheader and from the latch. The latch is the continue target.
type loop struct {
	preheader, header, latch *block
	sync                     sync
	controls                 []uint32
}

// findLoops makes a loop of each cycle among the blocks of a loop's body, or of the function.
func (g *graph) findLoops(body []*block, outer *loop) {
	for _, blocks := range cycles(body, outer) {
		l := &loop{controls: []uint32{uint32(spec.LoopControlNone)}}
		for _, b := range blocks {
			b.loop, l.sync = l, max(l.sync, b.sync)
		}
		// Until the inner loops are found, a block is in this one just if it says so.
		entries := slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return !slices.ContainsFunc(b.in, l.isEnteredBy) })
		if l.header = entries[0]; len(entries) > 1 {
			blocks = append(blocks, g.dispatch(l, blocks, entries, outer)...)
		} else if l.sync >= uniform && l.header.sync != l.sync {
			blocks = append(blocks, g.separateInnerLoop(l, blocks)...)
		}
		l.preheader = g.funnel(l.header, outer, l.isEnteredBy)
		l.preheader.starts = l
		g.findLoops(append(blocks, l.takeExits(blocks, outer)...), l)
		g.chooseLatch(l)
	}
}

func (l *loop) isEnteredBy(e *edge) bool { return e.from.loop != l }

// component is a block's state in Tarjan's search for strongly connected components.
type component struct {
	number  int
	waiting bool
}

// cycles returns the largest sets of blocks that lead to each other within one turn of a loop.
func cycles(body []*block, l *loop) (found [][]*block) {
	for _, b := range body {
		b.component = component{}
	}
	var stack []*block
	var visit func(*block) int
	visit = func(b *block) (lowest int) {
		stack = append(stack, b)
		b.component = component{len(stack), true}
		lowest, repeats := b.number, false
		for _, e := range b.out {
			switch next := e.to; {
			case next.loop != l || l != nil && next == l.header:
			case next.number == 0:
				lowest = min(lowest, visit(next))
			case next.waiting:
				lowest, repeats = min(lowest, next.number), true
			}
		}
		if lowest == b.number {
			members := stack[b.number-1:]
			stack = stack[:b.number-1]
			for _, member := range members {
				member.waiting = false
			}
			if repeats || len(members) > 1 {
				found = append(found, slices.Clone(members))
			}
		}
		return lowest
	}
	for _, b := range body {
		if b.number == 0 {
			visit(b)
		}
	}
	return found
}

// dispatch gives an irreducible loop a header that switches to its entries, and returns its new blocks.
//
// Work-items that enter at different places must reach a barrier in the same turn. So in a loop that has
// convergent code, a turn ends only at the first entry after that code. Elsewhere it ends at each entry,
// which keeps a state machine from nesting as deep as it has states.
func (g *graph) dispatch(l *loop, blocks, entries []*block, outer *loop) []*block {
	header := &block{loop: l, selector: g.NewID()}
	header.params = []param{{header.selector, g.Int(32)}}
	added := []*block{header}
	var first *block
	if l.sync != independent {
		strictest := blocks[slices.IndexFunc(blocks, func(b *block) bool { return b.sync == l.sync })]
		after := xslices.Reach(l.successors, l.successors(strictest)...)
		first = after[slices.IndexFunc(after, func(b *block) bool { return slices.ContainsFunc(b.in, l.isEnteredBy) })]
	}
	for i, entry := range entries {
		g.spillParams(entry)
		divert := func(within *loop, chosen func(*edge) bool) *block {
			b := g.funnel(entry, within, chosen)
			entry.in, b.out = entry.in[:len(entry.in)-1], nil
			connect(b, header, g.Uint32(uint32(i)))
			return b
		}
		divert(outer, l.isEnteredBy)
		if first == nil || first == entry {
			added = append(added, divert(l, func(*edge) bool { return true }))
		}
		if connect(header, entry); i > 0 {
			header.cases = append(header.cases, choice{[]uint32{uint32(i)}, i})
		}
	}
	l.header = header
	return added
}

func (l *loop) successors(b *block) (next []*block) {
	for _, e := range b.out {
		if e.to.loop == l {
			next = append(next, e.to)
		}
	}
	return next
}

// separateInnerLoop makes a loop of the ways back that never pass a barrier, if the rest always do, and returns its new blocks. They may
// be an inner loop that shares this one's header, and work-items must finish it before any goes on. Uniform code counts as a barrier.
func (g *graph) separateInnerLoop(l *loop, blocks []*block) (added []*block) {
	reach := func(avoid func(*block) bool, roots ...*block) map[*block]bool {
		reached := map[*block]bool{}
		xslices.Reach(func(b *block) []*block {
			reached[b] = true
			return slices.DeleteFunc(l.successors(b), avoid)
		}, roots...)
		return reached
	}
	before := reach(func(b *block) bool { return b.sync == l.sync }, l.header)
	after := reach(func(b *block) bool { return b == l.header }, slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return b.sync != l.sync })...)
	isEarly, isMixed := func(e *edge) bool { return before[e.from] }, func(e *edge) bool { return before[e.from] && after[e.from] }
	// The optimiser may also have led both kinds through one empty latch.
	cannotPart := func(e *edge) bool {
		return isMixed(e) && (len(e.from.code) > 0 || len(e.from.out) > 1 || slices.ContainsFunc(e.from.in, isMixed))
	}
	if !slices.ContainsFunc(l.header.in, isEarly) || slices.ContainsFunc(l.header.in, cannotPart) {
		return nil
	}
	for _, e := range l.header.in {
		if latch := e.from; isMixed(e) {
			early := g.funnel(latch, l, isEarly)
			early.bypass(latch)
			added, before[early], before[latch] = append(added, early), true, false
		}
	}
	l.header = g.funnel(l.header, l, func(e *edge) bool { return !isEarly(e) })
	return append(added, l.header)
}

// bypass leads a block's one edge past an empty block, which has one too.
func (b *block) bypass(empty *block) {
	past, onward := b.out[0], empty.out[0]
	b.out, empty.in = nil, slices.DeleteFunc(empty.in, func(e *edge) bool { return e == past })
	connect(b, onward.to, xslices.Map(onward.args, func(arg spirv.ID) spirv.ID {
		if i := slices.IndexFunc(empty.params, func(p param) bool { return p.id == arg }); i >= 0 {
			return past.args[i]
		}
		return arg
	})...)
}

// Code that is taken into a loop runs in each turn in which some work-item leaves. These bound its instructions.
const (
	longestBreak = 64 // for each exit
	longestEnd   = 4  // for a block on the usual way out
)

// takeExits moves the code before each break into the loop, where that leaves one block to go on to, and so
// spares a flag. It returns the blocks. Convergent code stays outside, where the work-items have met again.
func (l *loop) takeExits(blocks []*block, outer *loop) (taken []*block) {
	var (
		arrivals = map[*block]int{} // from the loop, at each block outside it
		ready    []*block           // those that have no others
		usual    *block
		budget   int
	)
	leave := func(b *block) (exits int) {
		for _, e := range b.out {
			if e.to.loop != l {
				if exits, arrivals[e.to] = exits+1, arrivals[e.to]+1; arrivals[e.to] == len(e.to.in) {
					ready = append(ready, e.to)
				}
			}
		}
		return exits
	}
	for _, b := range blocks {
		exits := leave(b)
		budget += longestBreak * exits
		if exits > 0 && (b == l.header && usual == nil || slices.Contains(l.successors(b), l.header)) {
			usual = b.out[slices.IndexFunc(b.out, func(e *edge) bool { return e.to.loop != l })].to
		}
	}
	for len(arrivals) > 1 {
		var b *block
		switch {
		case len(ready) > 0:
			if b, ready = ready[0], ready[1:]; b == usual {
				continue
			}
		case usual != nil && arrivals[usual] == len(usual.in) && len(usual.out) == 1 && len(usual.code) <= longestEnd:
			b, usual = usual, usual.out[0].to
		default:
			return nil
		}
		if b.loop == outer && b.starts == nil && b.sync == independent && len(b.code) < budget {
			budget, taken = budget-len(b.code)-1, append(taken, b)
			delete(arrivals, b)
			leave(b)
		}
	}
	for _, b := range taken {
		b.loop = l
	}
	return taken
}

// chooseLatch makes an empty latch, unless the loop's own is worth a continue and has the form for it.
func (g *graph) chooseLatch(l *loop) {
	isBack := func(e *edge) bool { return e.from != l.preheader }
	for _, e := range l.header.in {
		if isBack(e) {
			l.latch = e.from
			if e.from.hint != nil {
				l.controls = e.from.hint
			}
		}
	}
	b := l.latch
	staysInside := func(e *edge) bool { return e.to != l.header && e.to.loop == l }
	if len(l.header.in) > 2 || l.sync != independent || b == l.header || b.loop != l || len(b.in) < 2 || b.cases != nil || slices.ContainsFunc(b.out, staysInside) {
		l.latch = g.funnel(l.header, l, isBack)
	}
}
