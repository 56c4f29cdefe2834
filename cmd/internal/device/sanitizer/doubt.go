package sanitizer

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// Right kernels read bytes that hold nothing: optimisers widen loads, hoist them above their conditions, and copy
// padding. So such a read is only a doubt, and becomes a fault if the launch ends otherwise with other junk in those
// bytes. That takes no knowledge of any instruction, and costs a kernel without doubts nothing.

// A trial is how a run differs from the first.
type trial struct {
	// The first `changed` doubtful reads get this junk.
	junk    junk
	changed int
	// The doubtful read of this number, from 1, is a fault.
	blamed int
	// These limits are 0 for none.
	maxGroups int
	maxSteps  int64
}

// A junk has a byte of its own for what may be padding, by which a mere copy of it is known.
type junk struct{ plain, padding byte }

// otherJunk is zero, and the far ends of integers and floats, so that a comparison or a minimum sees it too.
var otherJunk = []junk{{0x00, 0x01}, {0x7E, 0x7D}, {0xFE, 0x00}}

// maxPadding is the alignment of the widest type.
const maxPadding = 128

// readDoubtful serves a load that goes beyond its region, or has local memory that is not written.
func (w *Watch) readDoubtful(s *Space, at *Site, r *Region, offset, size int) []byte {
	address, inside := r.Start+uint64(offset), min(size, len(r.Data)-offset)
	// A compiler widens a load only where it knows that the hardware cannot fault.
	if inside < size && !at.Widened && address%uint64(size) != 0 {
		panic(s.fault(runner.OutOfBounds, address, size, false))
	}
	if w.doubts++; w.doubts == 1 {
		w.firstDoubt = w.groups
	}
	if w.doubts == w.blamed {
		if inside < size {
			panic(s.fault(runner.OutOfBounds, address, size, false))
		}
		panic(s.fault(runner.Uninitialised, address, size, false))
	}
	j := junk{Junk, Junk}
	if w.doubts <= w.changed {
		j = w.junk
	}
	data := slices.Repeat([]byte{j.plain}, size)
	if r.written == nil {
		copy(data, r.Data[offset:])
		return data
	}
	shadow := r.written[offset:][:inside]
	// A load of padding has data too, or else comes just after data and never reads any.
	isPadding := slices.Contains(shadow, true) || at.readIn != w.experiment && slices.Contains(r.written[max(0, offset-maxPadding):offset], true)
	for i, isWritten := range shadow {
		if isWritten {
			data[i] = r.Data[offset+i]
		} else if isPadding {
			data[i] = j.padding
		}
	}
	return data
}

// An experiment runs one launch in several ways.
type experiment struct {
	ctx      context.Context
	launch   runner.Launch
	simulate Simulation
}

type outcome struct {
	*Watch
	memory [][]byte
	err    error
}

func (e *experiment) run(t trial) outcome {
	o := outcome{Watch: &Watch{experiment: e, trial: t}}
	if o.memory, o.err = e.simulate(o.Watch); o.err != nil {
		o.memory = nil
	}
	return o
}

// IsFirst reports whether this is the run whose results are kept.
func (w *Watch) IsFirst() bool { return w.trial == trial{} }

// blame returns a run that ends at the first doubtful read which matters, or else the one that it was given.
func (e *experiment) blame(first outcome) outcome {
	if f := faultOf(first.err); f != nil && f.Kind == runner.Stopped {
		f.Detail += "; it had read memory that holds nothing, which may be why"
		return first
	}
	bases := []outcome{first}
	if first.firstDoubt < first.groups {
		// Most mistakes show in the first group that makes them, which is far quicker to search.
		bases = []outcome{e.run(trial{maxGroups: first.firstDoubt}), first}
	}
	for _, base := range bases {
		for _, j := range otherJunk {
			n := e.firstThatMatters(base, j)
			if n == 0 {
				continue
			}
			if blamed := e.run(trial{blamed: n}); e.ctx.Err() == nil {
				return blamed
			}
			f := &runner.Fault{Kind: runner.Uninitialised, Kernel: e.launch.Kernel, Detail: "its results depend on one, and the time ran out before that was found"}
			return outcome{Watch: first.Watch, err: f}
		}
	}
	return first
}

// firstThatMatters returns the number of a doubtful read whose junk changes the outcome, or 0.
func (e *experiment) firstThatMatters(base outcome, j junk) int {
	const slack = 1 << 24
	matters := func(changed int) bool {
		t := trial{junk: j, changed: changed, maxGroups: base.maxGroups, maxSteps: 4*base.steps + slack}
		return e.ctx.Err() == nil && !base.isLike(e.run(t), j) && e.ctx.Err() == nil
	}
	if !matters(math.MaxInt) {
		return 0
	}
	// It is most likely among the first.
	harmless, harmful := 0, 1
	for harmful < base.doubts && !matters(harmful) {
		harmless, harmful = harmful, 2*harmful
	}
	for harmful = min(harmful, base.doubts); harmful-harmless > 1; {
		if middle := (harmless + harmful) / 2; matters(middle) {
			harmful = middle
		} else {
			harmless = middle
		}
	}
	return harmful
}

// isLike reports whether a run with other junk ended the same, but for copies of padding.
func (o outcome) isLike(other outcome, j junk) bool {
	if fmt.Sprint(o.err) != fmt.Sprint(other.err) || o.printed.String() != other.printed.String() {
		return false
	}
	return slices.EqualFunc(o.memory, other.memory, j.isOnlyInPadding)
}

// isOnlyInPadding reports whether two buffers differ just where this junk was copied, and that lies as padding does:
// it ends at a boundary, and is shorter than that boundary's alignment.
func (j junk) isOnlyInPadding(first, other []byte) bool {
	for start := 0; start < len(first); start++ {
		if first[start] == other[start] {
			continue
		}
		end := start
		for end < len(first) && first[end] == Junk && other[end] == j.padding {
			end++
		}
		if end == start || end-start >= min(end&-end, maxPadding) {
			return false
		}
		start = end - 1
	}
	return true
}
