package pass

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/ir"
)

// waitBeforeReleases makes explicit the wait of each release in or after a loop. The code generator drops
// its own if nothing is pending when it first gets there, though the way round the loop leaves a store.
func (m module) waitBeforeReleases() {
	afterLoop := map[*ir.Block]bool{}
	for _, fn := range m.Functions {
		markLoopsAndBeyond(fn, afterLoop)
	}
	generation := m.Target.Processor.Generation()
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if in.Ordering >= ir.Release && scopeOf(in) > waveScope && afterLoop[b.block] {
			// Before gfx10, a work-group shares one cache, which keeps its accesses in order.
			features := b.fn.Attrs.Value("target-features")
			ordersGlobal := scopeOf(in) > groupScope || (generation >= 10 || strings.Contains(features, "+tgsplit")) && !ordersOnlyLocal(in)
			// It must not count as a write, after which no load would be scalar.
			b.assembly(waitFor(generation, ordersGlobal), "", ir.Void).Call.Attrs = ir.Attrs{{Key: "readnone"}}
		}
		return nil
	})
}

func waitFor(generation int, global bool) string {
	local, others := "s_waitcnt lgkmcnt(0)", " vmcnt(0)"
	switch {
	case generation >= 12:
		local, others = "s_wait_dscnt 0", "\n\ts_wait_loadcnt 0\n\ts_wait_storecnt 0"
	case generation >= 10:
		others += "\n\ts_waitcnt_vscnt null, 0"
	}
	if global {
		return local + others
	}
	return local
}

func markLoopsAndBeyond(fn *ir.Function, marked map[*ir.Block]bool) {
	order, passed := fn.ReversePostOrder(), map[*ir.Block]bool{}
	for _, block := range order {
		passed[block] = true
		for _, next := range block.Terminator().Successors() {
			marked[next] = marked[next] || passed[next]
		}
	}
	for _, block := range order {
		for _, next := range block.Terminator().Successors() {
			marked[next] = marked[next] || marked[block]
		}
	}
}

// clobberAfterAcquires keeps the loads that follow an acquire from the scalar cache, which it does not
// invalidate. The code generator looks only for stores that this work-item makes before them.
func (m module) clobberAfterAcquires() {
	acquires := map[*ir.Function]bool{}
	isAcquire := func(in *ir.Inst) bool {
		return in.Ordering >= ir.Acquire && in.Ordering != ir.Release && scopeOf(in) > groupScope
	}
	for fn, in := range m.Instructions() {
		acquires[fn] = acquires[fn] || isAcquire(in)
	}
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if acquires[b.fn] {
			in.Meta = slices.DeleteFunc(in.Meta, func(a ir.Attachment) bool { return a.Kind == "amdgpu.noclobber" })
		}
		if isAcquire(in) {
			b.assembly("", "~{memory}", ir.Void)
		}
		return nil
	})
}

// A scope is the work-items that an atomic operation is for.
type scope int

const (
	waveScope scope = iota // or less
	groupScope
	deviceScope // or more
)

func scopeOf(in *ir.Inst) scope {
	switch strings.TrimSuffix(in.Scope, "-one-as") {
	case "singlethread", "wavefront":
		return waveScope
	case "workgroup":
		return groupScope
	}
	return deviceScope
}

// ordersOnlyLocal reads the tag with which a fence names one address space.
func ordersOnlyLocal(in *ir.Inst) bool {
	tag := in.Meta.Get("mmra")
	return tag != nil && len(tag.Elems) == 2 && tag.Elems[1] == ir.MetaString("local")
}
