package pass

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tricc/tricc/target"
	"github.com/tricc/tricc/target/internal/ir"
	"github.com/tricc/tricc/target/internal/mangle"
)

// Warps can be had on any device, from barriers and local memory. But a barrier needs the whole work-group, where a shuffle
// needs only some lanes. So the kernel becomes one loop: in each round every thread runs to its next stop and says where it
// is, and after a barrier those lanes of each warp go on that are the furthest behind, as they would in hardware.

// mostThreads is CUDA's limit for a block.
const mostThreads = 1024

// pollsPerRound is more than the turns that a compare-and-swap takes when a whole sub-group contends.
const pollsPerRound = 128

// The ranks of stops. The highest goes first, and those of a warp's own stops fall in the order of the source.
const (
	returned = iota + 1
	atBarrier
	firstRank = 1 << 30
)

// A warps describes those of one kernel.
type warps struct {
	module
	size, threads int
	// memory has a word from each thread, two boards, and a word for [warps.fitSubGroups]. Rounds take the boards in turn.
	// A board has each warp's highest rank, each warp's votes, and the work-group's highest rank.
	memory *ir.Global
	cells  int
}

func (m module) newWarps(kernel *ir.Function) warps {
	w := warps{module: m, size: cmp.Or(requiredSize(kernel), target.WarpSize), threads: mostThreads}
	if sizes := kernel.Meta.Get("reqd_work_group_size").Ints(); len(sizes) == 3 {
		w.threads = (int(sizes[0]*sizes[1]*sizes[2]) + w.size - 1) &^ (w.size - 1)
	}
	w.cells = w.threads + 2*w.boardSize() + 1
	// Kernels share it, as the validation layer adds up the local memory of a whole module.
	name := fmt.Sprint("warps.", w.cells)
	if i := slices.IndexFunc(m.Globals, func(g *ir.Global) bool { return g.Name == name }); i >= 0 {
		w.memory = m.Globals[i]
		return w
	}
	w.memory = m.AddGlobal(name, m.Types.Array(w.cells, ir.I32), m.Target.Spaces.Local)
	w.memory.Linkage, w.memory.Init, w.memory.Align = ir.Internal, ir.NewUndef(w.memory.Elem), 4
	return w
}

func (w warps) boardSize() int { return 2*w.threads/w.size + 1 }

func (w warps) item(b builder) ir.Value {
	return b.resize(b.callOpenCL("get_local_linear_id", b.Types.Int(b.Target.PointerBits), nil), 32, false)
}

func (w warps) cell(b builder, index ir.Value) ir.Value {
	return b.add(&ir.Inst{Op: ir.OpGetElementPtr, Typ: b.Types.PointerTo(ir.I32, w.memory.Typ.Space), Elem: w.memory.Elem, Operands: []ir.Value{w.memory, i32(0), index}})
}

// A board has the addresses of a thread's cells in one.
type board struct{ warpRank, votes, groupRank ir.Value }

func (w warps) board(b builder, parity, item ir.Value) board {
	start := b.with(ir.OpAdd, b.with(ir.OpMul, parity, w.boardSize()), w.threads)
	own := b.apply(ir.OpAdd, start, b.with(ir.OpShl, b.with(ir.OpUDiv, item, w.size), 1))
	return board{w.cell(b, own), w.cell(b, b.with(ir.OpAdd, own, 1)), w.cell(b, b.with(ir.OpAdd, start, w.boardSize()-1))}
}

func (b builder) wipe(cells board) {
	for _, cell := range []ir.Value{cells.warpRank, cells.votes, cells.groupRank} {
		b.storeAtomic(i32(0), cell)
	}
}

func (b builder) storeAtomic(v, address ir.Value) { b.update(ir.RMWXchg, address, v) }

func (b builder) update(op ir.RMWOp, address, v ir.Value) {
	b.add(&ir.Inst{Op: ir.OpAtomicRMW, RMW: op, Typ: ir.I32, Operands: []ir.Value{address, v}, Ordering: ir.Monotonic, Scope: "workgroup", Align: 4})
}

func (b builder) barrier(fences int) {
	b.callOpenCL("barrier", ir.Void, []mangle.Base{mangle.UInt}, i32(fences))
}

// A thread has the variables in which a stop and the rounds talk to each other.
type thread struct{ rank, place, word, source, read, votes, parity, polls *ir.Inst }

// takeTurns rewrites a flat function.
func (w warps) takeTurns(fn *ir.Function, isBarrier func(*ir.Inst) bool) {
	allocas := takeAllocas(fn)
	var t thread
	for _, v := range []**ir.Inst{&t.rank, &t.place, &t.word, &t.source, &t.read, &t.votes, &t.parity, &t.polls} {
		*v = &ir.Inst{Op: ir.OpAlloca, Typ: w.Types.PointerTo(ir.I32, 0), Elem: ir.I32}
		allocas = append(allocas, *v)
	}
	w.stopAtLatches(fn, t)
	round, again := &ir.Block{}, &ir.Block{}
	places := w.cutAtStops(fn, t, again, isBarrier)
	allocas = append(allocas, keepInMemory(fn, w.Types)...)

	b := builder{w.module, fn, &ir.Block{Insts: allocas}}
	fn.Blocks = slices.Concat([]*ir.Block{b.block, round}, fn.Blocks, []*ir.Block{again})
	item := w.item(b)
	for _, v := range []*ir.Inst{t.place, t.word, t.source, t.parity, t.polls} {
		b.store(i32(0), v, 0)
	}
	b.store(i32(firstRank), t.rank, 0)
	b.wipe(w.board(b, i32(0), item))
	b.barrier(localFence)
	b.emit(ir.OpBr, ir.Void, round)
	builder{w.module, fn, again}.emit(ir.OpBr, ir.Void, round)

	b.block = round
	place, isOver := w.round(b, t, item)
	dispatch, exit := b.newBlock(), b.newBlock()
	b.emit(ir.OpBr, ir.Void, isOver, exit.block, dispatch.block)
	exit.emit(ir.OpRet, ir.Void)
	jump := dispatch.emit(ir.OpSwitch, ir.Void, place, again)
	for i, block := range places {
		jump.Operands = append(jump.Operands, i32(i), block)
	}
}

// round returns the place at which a thread goes on, or -1 if it waits, and whether all have returned.
func (w warps) round(b builder, t thread, item ir.Value) (place, isOver ir.Value) {
	load := func(address ir.Value) ir.Value { return b.emit(ir.OpLoad, ir.I32, address) }
	rank, word, parity := load(t.rank), load(t.word), load(t.parity)
	next := b.with(ir.OpXor, parity, 1)
	now := w.board(b, parity, item)
	b.update(ir.RMWUMax, now.warpRank, rank)
	b.update(ir.RMWUMax, now.groupRank, rank)
	b.barrier(bothFences)

	ofGroup := load(now.groupRank)
	goes := b.compare(ir.OpICmp, ir.EQ, rank, b.either(b.is(rank, ir.UGT, atBarrier), load(now.warpRank), ofGroup))
	b.wipe(w.board(b, next, item))
	b.store(word, w.cell(b, item), 0)
	vote := b.either(b.apply(ir.OpAnd, goes, b.is(word, ir.NE, 0)), i32(1), i32(0))
	b.update(ir.RMWOr, now.votes, b.apply(ir.OpShl, vote, b.with(ir.OpAnd, item, w.size-1)))
	b.barrier(localFence)

	b.store(load(w.cell(b, b.apply(ir.OpOr, b.with(ir.OpAnd, item, -w.size), b.with(ir.OpAnd, load(t.source), w.size-1)))), t.read, 0)
	b.store(load(now.votes), t.votes, 0)
	b.store(next, t.parity, 0)
	return b.either(goes, load(t.place), i32(-1)), b.is(ofGroup, ir.EQ, returned)
}

// stopAtLatches keeps the lanes in one turn of each loop that has a stop of theirs. One that went round first would else seem to be behind.
// A loop with atomics may be waiting for a warp that has stopped, and so stops now and then too.
func (w warps) stopAtLatches(fn *ir.Function, t thread) {
	at, latches := map[*ir.Block]int{}, map[*ir.Block][]*ir.Block{}
	for i, block := range fn.Blocks {
		at[block] = i
	}
	stops := countBefore(fn.Blocks, func(in *ir.Inst) bool { return isWarpFunction(in.Callee()) && in.Callee().Name != warpLane })
	polls := countBefore(fn.Blocks, isRacy)
	var headers []*ir.Block
	loops, reducible := findLoops(fn)
	for i, block := range fn.Blocks {
		for _, next := range block.Terminator().Successors() {
			if at[next] <= i && (!reducible || loops.contains(next, block)) && !slices.Contains(latches[next], block) {
				if latches[next] == nil {
					headers = append(headers, next)
				}
				latches[next] = append(latches[next], block)
			}
		}
	}
	after := map[*ir.Block][]*ir.Block{}
	for _, header := range slices.Backward(headers) {
		last := latches[header][len(latches[header])-1]
		start, end := at[header], at[last]+1
		if stops[start] == stops[end] && polls[start] == polls[end] {
			continue
		}
		b := builder{w.module, fn, &ir.Block{}}
		b.joinEdges(latches[header], header)
		b.callConvergent(warpBarrier, ir.Void, i32(0))
		b.emit(ir.OpBr, ir.Void, header)
		after[last] = append(after[last], b.block)
		if stops[start] == stops[end] {
			after[last] = append(after[last], b.stopSeldom(t)...)
		}
	}
	var blocks []*ir.Block
	for _, block := range fn.Blocks {
		blocks = append(append(blocks, block), after[block]...)
	}
	fn.Blocks = blocks
}

// countBefore gives each index the number of blocks before it that have an instruction which is picked.
func countBefore(blocks []*ir.Block, picks func(*ir.Inst) bool) []int {
	counts := make([]int, len(blocks)+1)
	for i, block := range blocks {
		if counts[i+1] = counts[i]; slices.ContainsFunc(block.Insts, picks) {
			counts[i+1]++
		}
	}
	return counts
}

// stopSeldom has most turns pass by the stop that ends a block, as a round is dear. It returns the blocks that are to follow.
func (b builder) stopSeldom(t thread) []*ir.Block {
	i := len(b.block.Insts) - 2
	stop := builder{b.module, b.fn, &ir.Block{Insts: []*ir.Inst{b.block.Insts[i]}}}
	rest := cutOut(b.block, i)
	stop.emit(ir.OpBr, ir.Void, rest)
	polls := b.with(ir.OpAdd, b.emit(ir.OpLoad, ir.I32, t.polls), 1)
	b.store(polls, t.polls, 0)
	b.emit(ir.OpBr, ir.Void, b.is(b.with(ir.OpAnd, polls, pollsPerRound-1), ir.EQ, 0), stop.block, rest)
	return []*ir.Block{stop.block, rest}
}

// joinEdges leads those from some blocks to another into the builder's empty block, which is then to jump there.
func (b builder) joinEdges(sources []*ir.Block, to *ir.Block) {
	for _, phi := range to.Phis() {
		joined, kept := b.emit(ir.OpPhi, phi.Typ), []ir.Value{}
		for v, from := range phi.Incoming() {
			if slices.Contains(sources, from) {
				joined.Operands = append(joined.Operands, v, from)
			} else {
				kept = append(kept, v, from)
			}
		}
		kept = append(kept, joined, b.block)
		phi.Operands = kept
	}
	for _, from := range sources {
		for i, operand := range from.Terminator().Operands {
			if operand == to {
				from.Terminator().Operands[i] = b.block
			}
		}
	}
}

// cutAtStops has each stop, and each way out of a function, jump to a block. It returns the places at which a thread may go on, the start first.
func (w warps) cutAtStops(fn *ir.Function, t thread, again *ir.Block, isBarrier func(*ir.Inst) bool) []*ir.Block {
	isTrap := func(in *ir.Inst) bool { return callsIntrinsic(in, "trap") }
	places, blocks, results := []*ir.Block{fn.Blocks[0]}, []*ir.Block{}, map[ir.Value]ir.Value{}
	b := builder{module: w.module, fn: fn}
	stop := func(rank int) {
		b.store(i32(rank), t.rank, 0)
		b.store(i32(len(places)), t.place, 0)
		b.emit(ir.OpBr, ir.Void, again)
		blocks = append(blocks, b.block)
	}
	for _, b.block = range fn.Blocks {
		for {
			i := slices.IndexFunc(b.block.Insts, func(in *ir.Inst) bool { return isWarpFunction(in.Callee()) || isBarrier(in) || isTrap(in) })
			if i < 0 {
				break
			}
			call := b.block.Insts[i]
			rest, args := cutOut(b.block, i), call.Args()
			after := builder{w.module, fn, &ir.Block{}}
			rank := firstRank - len(places)
			switch name := call.Callee().Name; {
			case name == warpShuffle, name == signedShuffle:
				b.store(args[0], t.word, 0)
				b.store(args[1], t.source, 0)
				results[call] = after.emit(ir.OpLoad, ir.I32, t.read)
			case name == warpBallot:
				b.store(args[0], t.word, 0)
				results[call] = after.asBallot(after.emit(ir.OpLoad, ir.I32, t.votes), call.Typ)
			case name == warpLane:
				results[call] = after.with(ir.OpAnd, w.item(after), w.size-1)
			case isTrap(call):
				rank = returned
			case name != warpBarrier:
				rank = atBarrier
			}
			stop(rank)
			rest.Insts, places, b.block = append(after.block.Insts, rest.Insts...), append(places, rest), rest
		}
		if last := len(b.block.Insts) - 1; b.block.Insts[last].Op == ir.OpRet {
			b.block.Insts = b.block.Insts[:last]
			stop(returned)
		} else {
			blocks = append(blocks, b.block)
		}
	}
	fn.Blocks = blocks
	fn.ReplaceUses(results)
	return places
}
