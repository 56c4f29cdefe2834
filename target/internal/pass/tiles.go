package pass

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
)

const (
	// largestTile is the bytes that a thread's registers hold.
	largestTile = 1024
	// indexableOnAMD is the bytes of an array that AMD's code generator keeps in registers even if its indexes vary.
	indexableOnAMD = 64
	// mostTrips is the longest loop that is unrolled unasked.
	mostTrips = 256
	// unrollBudget is the instructions to which one variable's loops and calls may grow. Those of all may have as many more than the whole kernel had.
	unrollBudget = 4096
	// pragmaBudget is those to which a bare pragma unrolls a loop, if no variable gains by it.
	pragmaBudget = 3 * unrollBudget
	// smallCall is a size that LLVM inlines by itself.
	smallCall = 50
)

const (
	unrollHint   = "llvm.loop.unroll."
	unrollEnable = unrollHint + "enable"
	unrollCount  = unrollHint + "count"
)

// keepTilesInRegisters has LLVM unroll the loops and inline the calls that would keep a private variable in memory.
// It gives only hints, so a wrong guess costs no more than speed.
//
// A first rehearsal of each kernel finds what its variables need, and a second how large that would be.
func (m module) keepTilesInRegisters() {
	if !m.UnrollTiles {
		return
	}
	rehearsals, wanted := newScript(m).rehearseAll(), map[*loop]bool{}
	for _, r := range rehearsals {
		for _, v := range r.variables {
			for _, region := range v.obstacles() {
				region.isNeeded, wanted[region.loop] = true, true
			}
		}
	}
	for _, r := range rehearsals {
		// A hint holds wherever the loop's function is called.
		r.repeatUnrolling(func(l *loop) bool { return wanted[l] || l.hint == unrollEnable })
	}
	for _, r := range rehearsals {
		r.clearObstacles()
	}
	for _, r := range rehearsals {
		for _, region := range r.loops {
			// NVIDIA's compiler too stops short of what a bare pragma asks. Its assembler would take minutes.
			if l := region.loop; l.hint == unrollEnable && l.affordableTrips > 0 && !wanted[l] {
				l.setHint(unrollCount, i32(1<<(bits.Len(uint(l.affordableTrips))-1)))
			}
		}
	}
}

// obstacles returns the loops to unroll and the calls to inline for a variable to be in registers, or nil if nothing helps.
func (v *variable) obstacles() []*region {
	if v.isPinned {
		return nil
	}
	regions := slices.Clone(v.calls)
	add := func(n *needs) bool {
		for ; n != nil; n = n.rest {
			if n.loop == nil || !n.loop.canUnroll() {
				return false
			} else if !slices.Contains(regions, n.loop) {
				regions = append(regions, n.loop)
			}
		}
		return true
	}
	// One that is only read stays where its contents are: among the constants or the kernel's arguments.
	if v.isWritten && !add(v.indexes) {
		return nil
	}
	for i := 0; i < len(regions); i++ {
		if !add(regions[i].bounds) {
			return nil
		}
	}
	return regions
}

func (r *region) canUnroll() bool {
	switch l := r.loop; l.hint {
	case "":
		return r.bounds != nil && !r.isEndless && l.affordableTrips == 0
	case unrollCount:
		return r.bounds != nil && !r.isEndless && int64(r.trips) <= l.count
	default:
		return r.bounds != nil && !r.isEndless && l.hint != unrollHint+"disable"
	}
}

// affords reports whether a loop may be unrolled beyond some trips of some size.
func (r *region) affords(trips, size int) bool {
	if r.loop.hint == "" {
		return trips <= mostTrips && size <= unrollBudget
	}
	return r.isNeeded || size <= pragmaBudget
}

// clearObstacles serves each variable wholly or not at all, as far as the budget goes.
func (r *rehearsal) clearObstacles() {
	var paid []*region
	for _, v := range r.variables {
		more := slices.DeleteFunc(v.obstacles(), (*region).goesByItself)
		costly := slices.DeleteFunc(slices.Clone(more), r.isOnlyCall)
		// AMD's inliner favours such calls by itself.
		if r.Target.Family == target.AMDGPU && (v.size <= indexableOnAMD || slices.ContainsFunc(costly, func(o *region) bool { return o.call != nil })) {
			continue
		}
		if len(costly) > 0 {
			if sizeOfOutermost(costly) > unrollBudget || sizeOfOutermost(slices.Concat(paid, costly)) > r.rolledSize+unrollBudget {
				continue
			}
			paid = append(paid, costly...)
		}
		for _, region := range more {
			if region.isCleared = true; region.loop != nil {
				region.loop.setHint(unrollEnable)
			} else {
				region.call.Call.Attrs = region.call.Call.Attrs.With(ir.Attr{Key: "alwaysinline"})
			}
		}
	}
}

// goesByItself reports a loop that LLVM will unroll as things stand, or a call that it will inline.
func (r *region) goesByItself() bool {
	if r.loop != nil {
		return r.isCleared || r.loop.hint != ""
	}
	return r.isCleared || r.size <= smallCall || r.call.Callee().Attrs.Has("alwaysinline")
}

// isOnlyCall reports a call that can be inlined without making a second copy of anything.
func (s *script) isOnlyCall(r *region) bool {
	for outer := r; outer != nil; outer = outer.parent {
		if outer.call != nil && (s.calls[outer.call.Callee()] > 1 || !outer.call.Callee().Linkage.IsLocal()) {
			return false
		}
	}
	return r.call != nil
}

func sizeOfOutermost(regions []*region) (size int) {
	isListed := map[*region]bool{}
	for _, r := range regions {
		isListed[r] = true
	}
	for _, r := range regions {
		outer := r.parent
		for outer != nil && !isListed[outer] {
			outer = outer.parent
		}
		if outer == nil {
			size += r.size
		}
	}
	return size
}

// A loop is one of a function's text.
type loop struct {
	end     int        // the position after its last block
	latches []*ir.Inst // the branches to its header, which bear its hints
	// hint and count are the user's pragma, if any. Clang gives -fno-unroll-loops in the same way.
	hint  string
	count int64
	// affordableTrips is how many fit in the budget, if that is not all of them.
	affordableTrips int
}

// unrollHintOf returns the first of a branch's hints for unrolling, or nil.
func unrollHintOf(branch *ir.Inst) *ir.Node {
	if id := branch.Meta.Get("llvm.loop"); id != nil {
		for _, elem := range id.Elems {
			if hint, _ := elem.(*ir.Node); strings.HasPrefix(hint.Text(0), unrollHint) {
				return hint
			}
		}
	}
	return nil
}

func (l *loop) addLatch(branch *ir.Inst) {
	l.latches = append(l.latches, branch)
	if hint := unrollHintOf(branch); hint != nil {
		l.hint = hint.Text(0)
		l.count, _ = ir.IntValue(hint.Elems[len(hint.Elems)-1])
	}
}

// setHint keeps what else is said of the loop, such as its place in the source.
func (l *loop) setHint(name string, values ...ir.Value) {
	id := &ir.Node{Distinct: true}
	id.Elems = []ir.Value{id, ir.NewTuple(append([]ir.Value{ir.MetaString(name)}, values...)...)}
	if old := l.latches[0].Meta.Get("llvm.loop"); old != nil {
		others := slices.DeleteFunc(slices.Clone(old.Elems), func(v ir.Value) bool { return v == old || v == unrollHintOf(l.latches[0]) })
		id.Elems = slices.Insert(id.Elems, 1, others...)
	}
	for _, branch := range l.latches {
		branch.Meta = slices.DeleteFunc(slices.Clone(branch.Meta), func(a ir.Attachment) bool { return a.Kind == "llvm.loop" })
		branch.Meta = append(branch.Meta, ir.Attachment{Kind: "llvm.loop", Node: id})
	}
}
