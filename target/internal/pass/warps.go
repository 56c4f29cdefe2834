package pass

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/builtins"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// hasWarps is the attribute of a kernel in CUDA or HIP on its way to SPIR-V.
const hasWarps = "tricc-warps"

// The functions of OpenCL that the prelude builds warps on.
const (
	warpShuffle = "_Z17sub_group_shufflejj"
	// signedShuffle is the same once it has been SPIR-V, whose integers have no sign.
	signedShuffle = "_Z17sub_group_shuffleij"
	warpBallot    = "_Z16sub_group_balloti"
	warpBarrier   = "_Z17sub_group_barrierj"
	warpLane      = "_Z22get_sub_group_local_idv"
)

const bothFences = localFence | globalFence

func isWarpFunction(fn *ir.Function) bool {
	return fn != nil && fn.Blocks == nil && slices.Contains([]string{warpShuffle, signedShuffle, warpBallot, warpBarrier, warpLane}, fn.Name)
}

func (m module) markWarps() {
	for _, fn := range m.Kernels() {
		fn.Attrs = fn.Attrs.With(ir.Attr{Key: hasWarps, Quoted: true})
	}
}

// usersOf returns the functions that are picked, and all that lead to them.
func (m module) usersOf(picks func(*ir.Function) bool) map[*ir.Symbol]*ir.Symbol {
	var picked []*ir.Symbol
	for _, fn := range m.Functions {
		if picks(fn) {
			picked = append(picked, &fn.Symbol)
		}
	}
	return m.usersOfSymbols().Reach(picked)
}

// requireWarps states the size of sub-groups for each kernel that counts on warps, or that calls another object, which may.
func (m module) requireWarps() {
	kernels := slices.DeleteFunc(m.Kernels(), func(fn *ir.Function) bool { return !fn.Attrs.Has(hasWarps) })
	if len(kernels) == 0 {
		return
	}
	m.keepLockstep(kernels)
	users := m.usersOf(func(fn *ir.Function) bool { return isWarpFunction(fn) || m.isInOtherObject(fn) })
	for _, fn := range kernels {
		if users[&fn.Symbol] != nil {
			fn.Meta = append(fn.Meta, ir.Attachment{Kind: sizeMetadata, Node: ir.NewTuple(i32(target.WarpSize))})
		}
	}
}

// keepLockstep is for a kernel whose lanes pass values through volatile shared memory, with no barrier between. It has them meet before each access.
func (m module) keepLockstep(kernels []*ir.Function) {
	isVolatile := func(in *ir.Inst) bool {
		return (in.Op == ir.OpLoad || in.Op == ir.OpStore) && in.Flags.Has(ir.Volatile) && in.Ordering == ir.NotAtomic
	}
	writers := m.usersOf(func(fn *ir.Function) bool {
		return slices.ContainsFunc(slices.Collect(fn.Instructions()), func(in *ir.Inst) bool { return in.Op == ir.OpStore && isVolatile(in) })
	})
	var shared, roots []*ir.Symbol
	for _, g := range m.Globals {
		if m.isLocal(g) {
			shared = append(shared, &g.Symbol)
		}
	}
	sharers := m.usersOfSymbols().Reach(shared)
	for _, fn := range kernels {
		if writers[&fn.Symbol] != nil && sharers[&fn.Symbol] != nil {
			roots = append(roots, &fn.Symbol)
		}
	}
	if roots == nil {
		return
	}
	reached := m.SymbolGraph().Reach(roots)
	m.expand(func(b builder, in *ir.Inst) ir.Value {
		if reached[&b.fn.Symbol] != nil && isVolatile(in) && variableOf(in.Operands[len(in.Operands)-1]) == nil {
			b.callConvergent(warpBarrier, ir.Void, i32(bothFences))
		}
		return nil
	})
}

// emulateWarps has a kernel take turns where sub-groups would not do. It can follow one that uses them only as the prelude does.
func (m module) emulateWarps() error {
	kernels := slices.DeleteFunc(m.Kernels(), func(fn *ir.Function) bool {
		size := requiredSize(fn)
		isUnmet := size != 0 && target.WarpSize%size == 0 && (m.Warps == target.Emulated || m.Target.Family == target.Vulkan)
		return m.Warps == target.OnSubGroups || !isUnmet && !fn.Attrs.Has(hasWarps)
	})
	if len(kernels) == 0 {
		return nil
	}
	found := m.findBuiltins(func(o builtins.Overload) bool { return involvesSubGroup(o) || o.Form.IsCollective() })
	isBarrier := func(in *ir.Inst) bool {
		return found[in.Callee()].Form == builtins.Barrier && !isWarpFunction(in.Callee())
	}
	hinders := m.usersOf(func(fn *ir.Function) bool {
		o, isFound := found[fn]
		return isFound && !isWarpFunction(fn) && (involvesSubGroup(o) || o.Form != builtins.Barrier) || m.isInOtherObject(fn)
	})
	waits := m.usersOf(func(fn *ir.Function) bool { return found[fn].Form != 0 })
	mayStop := m.usersOf(func(fn *ir.Function) bool {
		return found[fn].Form != 0 || fn.Name == "llvm.trap" || slices.ContainsFunc(slices.Collect(fn.Instructions()), isRacy)
	})
	graph, otherUses, sources := m.SymbolGraph(), m.usesBesidesCalls(), m.divergenceSources()
	for _, kernel := range kernels {
		name, cause := builtins.SourceName(kernel.Name), hinders[&kernel.Symbol]
		if cause != nil && m.Warps == target.Emulated {
			return fmt.Errorf("kernel %s calls %s, which --warps=emulated cannot follow; link the whole program with -flto, or leave the option out", name, builtins.SourceName(cause.Name))
		}
		if cause != nil || waits[&kernel.Symbol] == nil {
			continue
		}
		reached := graph.Reach([]*ir.Symbol{&kernel.Symbol})
		for _, fn := range m.Functions {
			if otherUses[fn] > 0 && !fn.IsKernel() && reached[&fn.Symbol] != nil && waits[&fn.Symbol] != nil {
				return fmt.Errorf("kernel %s reaches %s through a pointer, and that waits for other threads; call it by its name", name, builtins.SourceName(fn.Name))
			}
		}
		flat := m.Clone(kernel, kernel.Name+".on-sub-groups")
		flat.Conv, flat.Attrs = ir.SPIRFunc, flat.Attrs.Without("noinline", "optnone").With(ir.Attr{Key: "alwaysinline"})
		if err := m.flatten(flat, func(fn *ir.Function) bool { return mayStop[&fn.Symbol] != nil }); err != nil {
			return err
		}
		if !kernel.Attrs.Has(hasWarps) {
			sortBlocks(flat)
		}
		release, _ := m.Target.Triple.VulkanVersions()
		switch isVulkan := m.Target.Family == target.Vulkan; {
		case kernel.Attrs.Has(hasWarps) && (slices.ContainsFunc(slices.Collect(flat.Instructions()), yields) || skipsBarriers(flat, sources, isBarrier)):
			m.runByTurns(kernel, flat, isBarrier)
		case requiredSize(kernel) == 0:
		case m.Warps == target.Emulated, isVulkan && release.Minor == 0, !isVulkan && partsAtWarps(flat, sources):
			m.runByTurns(kernel, flat, isBarrier)
		case isVulkan:
			m.runEitherWay(kernel, flat, isBarrier)
		}
	}
	m.eliminateDeadSymbols()
	return nil
}

func (m module) isInOtherObject(fn *ir.Function) bool {
	return !m.Whole && fn.Blocks == nil && !fn.IsIntrinsic() && !builtins.Is(fn.Name) && !strings.HasPrefix(fn.Name, "__")
}

// sortBlocks puts what follows a loop after all of it, as a source would. An optimiser may have left any order, and turns go by it.
func sortBlocks(fn *ir.Function) {
	loops, _ := findLoops(fn)
	place := map[*ir.Block]int{}
	for i, block := range loops.order {
		place[block] = i - len(loops.order) // so that unreachable ones come last
	}
	slices.SortStableFunc(fn.Blocks, func(a, b *ir.Block) int { return place[a] - place[b] })
}

// skipsBarriers reports a kernel in which only some threads may come to a barrier. The vendors' GPUs do not wait for those
// that return, and SPIR-V leaves it undefined.
func skipsBarriers(flat *ir.Function, sources map[*ir.Symbol]*ir.Symbol, isBarrier func(*ir.Inst) bool) bool {
	return findDivergence(flat, sources, false).reaches(isBarrier)
}

// partsAtWarps reports a kernel in which only some of a work-group may come to a function of a warp. PoCL 7.1 would have all follow the first.
func partsAtWarps(flat *ir.Function, sources map[*ir.Symbol]*ir.Symbol) bool {
	return findDivergence(flat, sources, true).reaches(func(in *ir.Inst) bool { return isWarpFunction(in.Callee()) })
}

// yields reports the prelude's __nanosleep, a barrier with no fence. Its caller may be waiting for another warp, and SPIR-V does not promise that one runs meanwhile.
func yields(in *ir.Inst) bool {
	return in.Callee() != nil && in.Callee().Name == warpBarrier && ir.IsNull(in.Args()[0])
}

// runByTurns gives a kernel the body of its flat copy, which then needs no sub-groups.
func (m module) runByTurns(kernel, flat *ir.Function, isBarrier func(*ir.Inst) bool) warps {
	w, byTurns := m.newWarps(kernel), m.Clone(flat, kernel.Name+".by-turns")
	w.takeTurns(byTurns, isBarrier)
	kernel.Meta = slices.DeleteFunc(kernel.Meta, func(a ir.Attachment) bool { return a.Kind == sizeMetadata || a.Kind == "dbg" })
	kernel.Forward(byTurns)
	return w
}

// runEitherWay has a kernel take turns only if the device's sub-groups turn out not to hold whole warps.
func (m module) runEitherWay(kernel, flat *ir.Function, isBarrier func(*ir.Inst) bool) {
	w := m.runByTurns(kernel, flat, isBarrier)
	slow := kernel.Blocks[0]
	w.useSubGroups(flat)
	kernel.Forward(flat)
	fast := kernel.Blocks[0]
	kernel.Blocks = nil
	b := builder{module: m, fn: kernel}.newBlock()
	b.emit(ir.OpBr, ir.Void, w.fitSubGroups(b), fast, slow)
	kernel.Blocks = append(kernel.Blocks, fast, slow)
}

// fitSubGroups has a work-group agree on whether each of its warps lies in one sub-group, in order.
func (w warps) fitSubGroups(b builder) ir.Value {
	item, lane := w.item(b), b.query("get_sub_group_local_id")
	first := b.callConvergent(warpShuffle, ir.I32, item, b.with(ir.OpAnd, lane, -w.size))
	inPlace := b.is(b.apply(ir.OpSub, b.apply(ir.OpSub, item, first), b.with(ir.OpAnd, lane, w.size-1)), ir.EQ, 0)
	inPlace = b.apply(ir.OpAnd, inPlace, b.is(b.with(ir.OpAnd, first, w.size-1), ir.EQ, 0))
	misfits := w.cell(b, i32(w.cells-1))
	b.storeAtomic(i32(0), misfits)
	b.barrier(localFence)
	b.update(ir.RMWOr, misfits, b.either(inPlace, i32(0), i32(1)))
	b.barrier(localFence)
	// A driver knows this size, and so can drop the way that it never takes.
	isWide := b.is(b.query("get_max_sub_group_size"), ir.UGE, w.size)
	return b.apply(ir.OpAnd, isWide, b.is(b.emit(ir.OpLoad, ir.I32, misfits), ir.EQ, 0))
}

// useSubGroups has a flat function take each aligned part of a sub-group for a warp.
func (w warps) useSubGroups(fn *ir.Function) {
	only := w.module
	only.Module = &ir.Module{Types: w.Types, Layout: w.Layout, Functions: []*ir.Function{fn}}
	only.expand(func(b builder, in *ir.Inst) ir.Value {
		if !isWarpFunction(in.Callee()) || in.Callee().Name == warpBarrier {
			return nil
		}
		b.module = w.module
		lane := b.query("get_sub_group_local_id")
		first := b.with(ir.OpAnd, lane, -w.size)
		switch in.Callee().Name {
		case warpShuffle, signedShuffle:
			return b.callConvergent(warpShuffle, ir.I32, in.Args()[0], b.apply(ir.OpOr, first, b.with(ir.OpAnd, in.Args()[1], w.size-1)))
		case warpBallot:
			word := b.emit(ir.OpExtractElement, ir.I32, b.callOpenCL("sub_group_ballot", in.Typ, []mangle.Base{mangle.Int}, in.Args()[0]), b.with(ir.OpLShr, lane, 5))
			return b.asBallot(b.with(ir.OpAnd, b.apply(ir.OpLShr, word, b.with(ir.OpAnd, first, 31)), 1<<w.size-1), in.Typ)
		}
		return b.with(ir.OpAnd, lane, w.size-1)
	})
}

func (b builder) asBallot(votes ir.Value, t *ir.Type) ir.Value {
	return b.emit(ir.OpInsertElement, t, ir.NewZero(t), votes, i32(0))
}
