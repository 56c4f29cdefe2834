package ptx

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

const warpSize = 32

type thread struct {
	*launch
	index   uint32 // in its block
	blockID [3]uint32
	// frame is the running function's, and its function is nil once the thread has exited.
	frame
	callers []frame
	stack   []byte
	carry   uint64
	// path is a hash of the branches that it has taken, which a meeting makes the same for all there.
	path uint64
	// waiting is set until the other threads have come.
	waiting *meeting
}

type frame struct {
	function  *function
	next      int
	registers []uint64
	results   []operand // of the call that it is making
}

func (t *thread) get(o operand) uint64        { return t.registers[o.register] + o.constant }
func (t *thread) set(o operand, value uint64) { t.registers[o.register] = value }
func (t *thread) holds(o operand) bool        { return t.get(o)&1 != 0 }
func (t *thread) lane() uint32                { return t.index % warpSize }
func (t *thread) hasExited() bool             { return t.function == nil }
func (t *thread) canRun() bool                { return !t.hasExited() && t.waiting == nil }

// A special is a register that describes the launch.
type special func(*thread) uint32

func specialNamed(name string) special {
	name, axis, _ := strings.Cut(name, ".")
	d := strings.Index("xyz", axis)
	return map[string]special{
		"%tid":    func(t *thread) uint32 { return coordinates(t.index, t.block)[d] },
		"%ntid":   func(t *thread) uint32 { return t.block[d] },
		"%ctaid":  func(t *thread) uint32 { return t.blockID[d] },
		"%nctaid": func(t *thread) uint32 { return t.grid[d] },
		"%laneid": (*thread).lane,
		"WARP_SZ": func(*thread) uint32 { return warpSize },
	}[name]
}

func (l *launch) runBlock(ctx context.Context, kernel *function, id [3]uint32, arguments [][]byte) error {
	l.forgetShared()
	threads := make([]*thread, volume(l.block))
	for i := range threads {
		threads[i] = &thread{launch: l, index: uint32(i), blockID: id}
		threads[i].enter(kernel, arguments)
	}
	for ctx.Err() == nil {
		for _, t := range threads {
			if err := t.takeTurn(); err != nil {
				in := t.function.body[t.next-1]
				return fmt.Errorf("thread %d of block %v, at %s in %s: %w", t.index, id, in.spelling, t.function.name, err)
			}
		}
		if slices.ContainsFunc(threads, (*thread).canRun) || holdMeetings(threads) {
			continue
		}
		if i := slices.IndexFunc(threads, func(t *thread) bool { return !t.hasExited() }); i >= 0 {
			return fmt.Errorf("thread %d of block %v waits for ever at %s", i, id, threads[i].waiting.spelling)
		}
		return nil
	}
	return context.Cause(ctx)
}

// takeTurn runs the thread for a while. The length is prime, so that loops are cut at changing places.
func (t *thread) takeTurn() (err error) {
	defer catch(&err)
	const turn = 101
	for n := 0; n < turn && t.canRun(); n++ {
		if t.next == len(t.function.body) {
			t.leave()
			continue
		}
		in := t.function.body[t.next]
		if t.next++; in.isGuarded && t.holds(in.guard) == in.unless {
			continue
		}
		if in.run == nil {
			in.decode()
		}
		in.run(t)
	}
	return nil
}

func (t *thread) parameter(o operand) []byte { return t.stack[t.get(o)-stack:][:o.size] }

func (t *thread) enter(f *function, arguments [][]byte) {
	base := alignUp(uint64(len(t.stack)), widestAlignment)
	t.stack = append(t.stack, junk(int(base+f.frameSize)-len(t.stack))...)
	t.frame = frame{function: f, registers: slices.Repeat([]uint64{junkWord}, f.registers)}
	t.registers[zeroRegister], t.registers[frameRegister] = 0, stack+base
	for register, read := range f.specials {
		t.registers[register] = uint64(read(t))
	}
	for i, p := range f.parameters {
		if len(arguments[i]) != p.size {
			panic(faultf("parameter %d of %s has %d bytes, not %d", i, f.name, p.size, len(arguments[i])))
		}
		copy(t.parameter(p), arguments[i])
	}
}

func (t *thread) leave() {
	last := len(t.callers) - 1
	if last < 0 {
		t.function = nil
		return
	}
	base, results := t.registers[frameRegister]-stack, t.parameters(t.function.results)
	t.frame, t.callers = t.callers[last], t.callers[:last]
	for i, to := range t.results {
		copy(t.parameter(to), results[i])
	}
	t.stack = t.stack[:base]
}

func (t *thread) parameters(list []operand) (values [][]byte) {
	for _, o := range list {
		values = append(values, t.parameter(o))
	}
	return values
}
