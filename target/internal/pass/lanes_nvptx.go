package pass

import (
	"slices"

	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/xslices"
)

// From sm_70, the lanes of a warp run on their own, and a shuffle or a vote must name those that take part.
// OpenCL lets some lanes skip one, so not all will do. Nor will activemask, which leaves out any that
// are late. So the code keeps the mask itself: wherever some lanes may pass a shuffle by, all vote.

// activeLanes names the supplement's function that asks the processor.
const activeLanes = "__tricc_active_lanes"

// trackLanes replaces each call of that by one that is given the mask.
func (m module) trackLanes() {
	i := slices.IndexFunc(m.Functions, func(fn *ir.Function) bool { return fn.Name == activeLanes && fn.Blocks == nil })
	if m.Target.Processor.Capability() < 70 || i < 0 {
		return
	}
	query, callers, otherUses := m.Functions[i], map[*ir.Function][]*ir.Function{}, m.usesBesidesCalls()
	query.Name = "__tricc_existing_lanes"
	for fn, in := range m.Instructions() {
		if callee := in.Callee(); callee != nil {
			callers[callee] = append(callers[callee], fn)
		}
	}
	tracked, takesMask := map[*ir.Function]bool{}, map[*ir.Function]bool{}
	for _, fn := range xslices.Reach(func(fn *ir.Function) []*ir.Function { return callers[fn] }, query) {
		tracked[fn] = true
		takesMask[fn] = otherUses[fn] == 0 && (fn == query || fn.Linkage.IsLocal() && !fn.Sig.Variadic && !fn.IsKernel())
	}
	for _, fn := range m.Functions {
		if takesMask[fn] {
			fn.Params, fn.Sig = append(fn.Params, &ir.Param{Typ: ir.I32}), m.Types.Func(fn.Sig.Elem, append(slices.Clip(fn.Sig.Fields), ir.I32), false)
		}
	}
	for _, fn := range m.Functions {
		if !tracked[fn] || len(fn.Blocks) == 0 {
			continue
		}
		t := laneTracker{builder: builder{m, fn, &ir.Block{}}, takesMask: takesMask}
		switch {
		case takesMask[fn]:
			t.track(fn.Params[len(fn.Params)-1])
		case fn.IsKernel() && callers[fn] == nil:
			t.track(i32(-1))
		default:
			t.track(t.activeLanes())
		}
	}
}

// activeLanes is the best guess where the callers are unknown, or the loops have no order.
func (b builder) activeLanes() ir.Value { return b.call(activeLanes, ir.I32) }

// A laneTracker works on one function. Its builder's block becomes the start of that.
type laneTracker struct {
	builder
	loopNest
	takesMask map[*ir.Function]bool
	// polls are in the order of the blocks.
	polls []*poll
	// skipped has those that are asked, by the edges that jump over them.
	skipped map[edge][]*poll
	// members has the variable with the lanes in each loop's current round, and under nil those in the function.
	members map[*ir.Block]ir.Value
}

// A poll is a place where the mask is needed. Each lane in its loop either comes there or jumps over it,
// and all do so in the same order.
type poll struct {
	place int // among the blocks and the other polls
	loop  *ir.Block
	// skips are the edges that jump over it.
	skips []edge
	// result is the variable with the lanes that came. It may be another poll's, and then nobody votes here.
	result  ir.Value
	isAsked bool
}

// An edge with no end leaves the function.
type edge struct{ from, to *ir.Block }

func (t *laneTracker) needsMask(in *ir.Inst) bool {
	if in.Op != ir.OpCall {
		return false
	}
	callee, _ := in.Operands[0].(*ir.Function)
	return t.takesMask[callee]
}

func (t *laneTracker) variable() ir.Value { return t.alloca(ir.I32, 4) }

func (b builder) loadMask(variable ir.Value) ir.Value { return b.emit(ir.OpLoad, ir.I32, variable) }

func (t *laneTracker) track(entered ir.Value) {
	var reducible bool
	t.loopNest, reducible = findLoops(t.fn)
	t.members = map[*ir.Block]ir.Value{nil: t.variable()}
	t.store(entered, t.members[nil], 0)
	blocks, sites := t.fn.Blocks, map[*ir.Block]*poll{}
	if reducible && !slices.ContainsFunc(blocks, func(b *ir.Block) bool { return b.Terminator().Op == ir.OpCallBr }) {
		sites = t.holdPolls()
	}
	for _, block := range blocks {
		b, insts := t.builder, block.Insts
		b.block, block.Insts = block, nil
		var mask ir.Value
		for _, in := range insts {
			if in.Op == ir.OpRet {
				t.skip(b, edge{block, nil})
			}
			if t.needsMask(in) {
				if mask == nil {
					mask = t.arrive(b, sites[block])
				}
				in.Operands, in.Elem = append(in.Operands, mask), in.Operands[0].(*ir.Function).Sig
			}
			b.add(in)
		}
	}
	t.fn.Prepend(t.block.Insts)
}

// holdPolls puts the votes on the edges, and returns the polls of the blocks that need a mask.
func (t *laneTracker) holdPolls() (sites map[*ir.Block]*poll) {
	sites, entries, repeats, place := t.findPolls()
	var edges []edge
	for _, from := range t.order {
		targets := from.Terminator().Successors()
		if from.Terminator().Op == ir.OpRet {
			targets = []*ir.Block{nil}
		}
		for i, to := range targets {
			if slices.Index(targets, to) == i {
				edges = append(edges, edge{from, to})
			}
		}
	}
	arrival := map[edge]*poll{}
	for _, e := range edges {
		end := place[e.to]
		arrival[e] = entries[e.to]
		if e.to != nil && t.contains(e.to, e.from) {
			arrival[e] = repeats[e.to]
		}
		if arrival[e] != nil {
			end = arrival[e].place
		}
		first, _ := slices.BinarySearchFunc(t.polls, place[e.from]+1, func(p *poll, place int) int { return p.place - place })
		for _, p := range t.polls[first:] {
			if p.place >= end {
				break
			}
			if t.contains(p.loop, e.from) {
				p.skips = append(p.skips, e)
			}
		}
	}
	t.shareResults()
	for _, e := range edges {
		if e.to == nil || t.skipped[e] == nil && arrival[e] == nil {
			continue
		}
		b := t.splitEdge(e.from, e.to)
		t.skip(b, e)
		if p := arrival[e]; p != nil {
			b.store(t.arrive(b, p), t.members[e.to], 0)
		}
		b.emit(ir.OpBr, ir.Void, e.to)
	}
	return sites
}

// findPolls has one in each block that needs a mask, and for each loop around such a block one before
// its header and one after its last block.
func (t *laneTracker) findPolls() (sites, entries, repeats map[*ir.Block]*poll, place map[*ir.Block]int) {
	sites, entries, repeats, place = map[*ir.Block]*poll{}, map[*ir.Block]*poll{}, map[*ir.Block]*poll{}, map[*ir.Block]int{}
	for _, block := range t.order {
		if slices.ContainsFunc(block.Insts, t.needsMask) {
			sites[block] = &poll{loop: t.innermost(block)}
			for _, loop := range t.around[block] {
				if t.members[loop] == nil {
					t.members[loop] = t.variable()
				}
			}
		}
	}
	next := 0
	add := func(p *poll) *poll {
		p.place, t.polls = next, append(t.polls, p)
		next++
		return p
	}
	for i, block := range t.order {
		loops := t.around[block]
		if t.members[block] != nil {
			entries[block] = add(&poll{})
			if len(loops) > 1 {
				entries[block].loop = loops[len(loops)-2]
			}
		}
		place[block] = next
		if sites[block] != nil {
			add(sites[block])
		} else {
			next++
		}
		for _, loop := range slices.Backward(loops) {
			if t.members[loop] != nil && (i+1 == len(t.order) || !t.contains(loop, t.order[i+1])) {
				repeats[loop] = add(&poll{loop: loop})
			}
		}
	}
	place[nil] = next
	return sites, entries, repeats, place
}

// shareResults spares the vote at a poll that no lane skips, or just those that skip the one before.
func (t *laneTracker) shareResults() {
	t.skipped = map[edge][]*poll{}
	last := map[*ir.Block]*poll{}
	for _, p := range t.polls {
		switch before := last[p.loop]; {
		case p.skips == nil:
			p.result = t.members[p.loop]
		case before != nil && slices.Equal(before.skips, p.skips):
			p.result = before.result
		default:
			p.result, p.isAsked = t.variable(), true
			for _, e := range p.skips {
				t.skipped[e] = append(t.skipped[e], p)
			}
		}
		last[p.loop] = p
	}
}

// arrive returns the lanes that come to a poll, if there is one.
func (t *laneTracker) arrive(b builder, p *poll) ir.Value {
	if p == nil {
		return b.activeLanes()
	}
	t.vote(b, p, 1)
	return b.loadMask(p.result)
}

func (t *laneTracker) skip(b builder, e edge) {
	for _, p := range t.skipped[e] {
		t.vote(b, p, 0)
	}
}

// vote meets the other lanes even though they are at another instruction.
func (t *laneTracker) vote(b builder, p *poll, comes int) {
	if p.isAsked {
		b.store(b.call("__tricc_poll_lanes", ir.I32, b.loadMask(t.members[p.loop]), i32(comes)), p.result, 0)
	}
}
