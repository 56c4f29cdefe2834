package ptx

import (
	"math/bits"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A block runs the threads of each work-group in turn.
type block struct {
	*launch
	id       [3]int
	isOpenCL bool
	threads  []*thread
	// ready has the threads that can run, in the order in which they will.
	ready []*thread
	// waitInWarp has a bit for each warp that may have lanes at a meeting.
	waitInWarp  uint32
	waitInBlock bool
	shared      sanitizer.Space
	// arrived counts, for each barrier, the threads that have come to it and gone on.
	arrived [barriers]int
	// members is scratch for those at a meeting.
	members []*thread
}

func (l *launch) run() (err error) {
	defer l.Catch(&err, func() sanitizer.Position { return l.running.position() })
	if f := l.Schedule(l.newBlock); f != nil {
		return f
	}
	return nil
}

func (l *launch) newBlock() sanitizer.Group {
	b := &block{launch: l, isOpenCL: l.module.isOpenCL(l.kernel), shared: l.memory[shared].Clone()}
	for i := range volume(l.block) {
		b.threads = append(b.threads, &thread{block: b, index: i, id: coordinates(i, l.block), stack: l.memory[local]})
	}
	return b
}

func (b *block) Start(id [3]int) {
	b.shared.Forget()
	b.id, b.arrived, b.ready = id, [barriers]int{}, append(b.ready[:0], b.threads...)
	b.waitInWarp, b.waitInBlock = 0, false
	for _, b.running = range b.threads {
		b.running.start()
	}
}

func (b *block) Round() (hasEnded bool, f *runner.Fault) {
	var stopped uint32
	ready := b.ready
	b.ready = b.ready[:0]
	for _, t := range ready {
		b.running = t
		if b.Step(t.takeTurn()); t.canRun() {
			b.ready = append(b.ready, t)
			continue
		}
		warp := uint32(1) << (t.index / warpSize)
		if stopped |= warp; t.meeting != nil && t.meeting.isOfWarp {
			b.waitInWarp |= warp
		} else if t.meeting != nil {
			b.waitInBlock = true
		}
	}
	for warps := stopped & b.waitInWarp; warps != 0; warps &= warps - 1 {
		b.holdWarpMeetings(b.warp(bits.TrailingZeros32(warps)))
	}
	if stopped != 0 && b.waitInBlock {
		f = b.holdBarriers()
	}
	if f != nil || len(b.ready) > 0 {
		return false, f
	}
	return true, b.checkAllExited()
}

func (b *block) warp(n int) []*thread {
	return b.threads[n*warpSize : min((n+1)*warpSize, len(b.threads))]
}

// checkAllExited is for when no thread can run.
func (b *block) checkAllExited() *runner.Fault {
	i := slices.IndexFunc(b.threads, func(t *thread) bool { return !t.hasExited() })
	if i < 0 {
		return nil
	}
	waiting, needed := b.threads[i], b.threads
	if waiting.meeting.isOfWarp {
		needed = b.warp(i / warpSize)
	}
	for _, t := range needed {
		if !t.hasExited() && !t.meets(waiting) && (!waiting.meeting.isOfWarp || waiting.mask>>t.lane()&1 != 0) {
			return b.Diverged(waiting.position(), t.position(), sanitizer.Elsewhere)
		}
	}
	return b.Locate(&runner.Fault{Kind: runner.DivergentBarrier, Detail: "it waits for more threads than there are left"}, waiting.position())
}

// release ends the meeting of the members.
func (b *block) release(members []*thread) {
	host := members[0]
	host.meeting.finish(members)
	for _, t := range members {
		t.meeting, t.path = nil, host.path
	}
	b.ready = append(b.ready, members...)
}

// holdWarpMeetings lets go the lanes that have nobody left to wait for.
func (b *block) holdWarpMeetings(warp []*thread) {
	// Who is active together shows only when all have gone as far as they can.
	isStill := !slices.ContainsFunc(warp, (*thread).canRun)
	var seen uint32
	for lane, host := range warp {
		if seen>>lane&1 != 0 || host.meeting == nil || !host.meeting.isOfWarp {
			continue
		}
		isComplete := host.mask != 0 || isStill
		b.members = b.members[:0]
		for lane, t := range warp {
			if t.meets(host) {
				b.members, seen = append(b.members, t), seen|1<<lane
			} else if host.mask>>lane&1 != 0 && !t.hasExited() {
				isComplete = false
			}
		}
		if isComplete {
			b.release(b.members)
		}
	}
}

// holdBarriers lets go the threads at each barrier that enough have reached.
func (b *block) holdBarriers() *runner.Fault {
	var seen uint32
	for _, host := range b.threads {
		if host.meeting == nil || host.meeting.isOfWarp || seen>>host.barrier&1 != 0 {
			continue
		}
		seen |= 1 << host.barrier
		if host.count > 0 {
			b.holdCounted(host)
		} else if f := b.holdWhole(host); f != nil {
			return f
		}
	}
	return nil
}

// holdWhole is for a barrier of all threads. In CUDA, that is all that have not exited.
func (b *block) holdWhole(host *thread) *runner.Fault {
	if len(b.ready) > 0 || slices.ContainsFunc(b.threads, func(t *thread) bool { return !t.hasExited() && !t.meets(host) }) {
		return nil
	}
	b.members = b.members[:0]
	for _, t := range b.threads {
		switch {
		case t.hasExited() && b.isOpenCL:
			return b.Diverged(host.position(), t.position(), sanitizer.Returned)
		case t.hasExited():
		case (host.meeting.isAligned || b.isOpenCL) && !t.isWith(host):
			return b.Diverged(host.position(), t.position(), sanitizer.Elsewhere)
		default:
			b.members = append(b.members, t)
		}
	}
	b.release(b.members)
	return nil
}

// holdCounted is for a barrier of some number of threads, at which each warp counts as a full one.
func (b *block) holdCounted(host *thread) {
	id, count, present := host.barrier, host.count, b.arrived[host.barrier]
	b.members = b.members[:0]
	for warp := range slices.Chunk(b.threads, warpSize) {
		before := len(b.members)
		if present < count && !slices.ContainsFunc(warp, func(t *thread) bool { return !t.hasExited() && !t.meets(host) }) {
			b.members = append(b.members, slices.DeleteFunc(slices.Clone(warp), (*thread).hasExited)...)
		}
		if len(b.members) > before {
			present += warpSize
		}
	}
	if present >= count && len(b.members) > 0 {
		b.arrived[id] = present - count
		b.release(b.members)
	}
}
