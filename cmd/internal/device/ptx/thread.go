package ptx

import (
	"slices"
	"strings"

	"github.com/tricc/tricc/cmd/internal/device/runner"
	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

const warpSize = 32

type thread struct {
	*block
	index uint32 // in its block
	id    [3]uint32
	// frame is the running function's, and its function is nil once the thread has exited.
	frame
	callers   []frame
	stack     sanitizer.Space
	stackSize int
	// spare has the registers of each depth of calls, for the next call to that depth.
	spare  [][]uint64
	carry  uint64
	copies copies
	// path is a hash of the branches that it has taken, which a meeting makes the same for all there.
	path uint64
	// yields ends its turn.
	yields bool
	arrival
}

type frame struct {
	function   *function
	next       int
	registers  []uint64
	parameters []byte
	below      int       // the stack's regions that are not its own
	results    []operand // of the call that it is making
}

func (t *thread) get(o operand) uint64        { return t.registers[o.register] + o.constant }
func (t *thread) set(o operand, value uint64) { t.registers[o.register] = value }
func (t *thread) lane() uint32                { return t.index % warpSize }
func (t *thread) hasExited() bool             { return t.function == nil }
func (t *thread) canRun() bool                { return !t.hasExited() && t.meeting == nil }

// A specialRegister describes the launch.
type specialRegister struct {
	register int
	read     func(*thread) uint32
}

var specials = map[string]func(t *thread, axis int) uint32{
	"%tid":               func(t *thread, d int) uint32 { return t.id[d] },
	"%ntid":              func(t *thread, d int) uint32 { return t.launch.block[d] },
	"%ctaid":             func(t *thread, d int) uint32 { return uint32(t.block.id[d]) },
	"%nctaid":            func(t *thread, d int) uint32 { return t.grid[d] },
	"%laneid":            func(t *thread, _ int) uint32 { return t.lane() },
	"%warpid":            func(t *thread, _ int) uint32 { return t.index / warpSize },
	"%nwarpid":           func(*thread, int) uint32 { return 2 * maxThreads / warpSize },
	"%smid":              func(*thread, int) uint32 { return 0 },
	"%nsmid":             func(*thread, int) uint32 { return 1 },
	"%gridid":            func(*thread, int) uint32 { return 0 },
	"%envreg1":           func(t *thread, _ int) uint32 { return uint32(t.cooperate() >> 32) },
	"%envreg2":           func(t *thread, _ int) uint32 { return uint32(t.cooperate()) },
	"%lanemask_eq":       func(t *thread, _ int) uint32 { return 1 << t.lane() },
	"%lanemask_lt":       func(t *thread, _ int) uint32 { return 1<<t.lane() - 1 },
	"%lanemask_le":       func(t *thread, _ int) uint32 { return 2<<t.lane() - 1 },
	"%lanemask_gt":       func(t *thread, _ int) uint32 { return -(2 << t.lane()) },
	"%lanemask_ge":       func(t *thread, _ int) uint32 { return -(1 << t.lane()) },
	"%dynamic_smem_size": func(t *thread, _ int) uint32 { return uint32(t.dynamicShared) },
	"%total_smem_size": func(t *thread, _ int) uint32 {
		return uint32(t.module.staticShared(t.kernel)) + uint32(t.dynamicShared)
	},
	"WARP_SZ": func(*thread, int) uint32 { return warpSize },
}

func specialNamed(name string) func(*thread) uint32 {
	name, axis, _ := strings.Cut(name, ".")
	read, d := specials[name], strings.Index("xyz", axis)
	if read == nil || d < 0 {
		return nil
	}
	return func(t *thread) uint32 { return read(t, d) }
}

func (t *thread) parameter(o operand) []byte { return t.parameters[o.constant:][:o.size] }

// start makes it a new thread of the kernel.
func (t *thread) start() {
	t.pop(0)
	t.callers, t.path, t.copies = t.callers[:0], 0, copies{}
	t.enter(t.kernel)
	for i, p := range t.kernel.parameters {
		copy(t.parameter(p), t.arguments[i])
	}
}

func (t *thread) call(f *function, arguments, results []operand) {
	if len(arguments) != len(f.parameters) || len(results) > len(f.results) {
		sanitizer.Fail(runner.Forbidden, "it calls %s as a function of another type", sanitizer.SourceName(f.name))
	}
	t.results = results
	t.callers = append(t.callers, t.frame)
	from := t.parameters
	t.enter(f)
	for i, p := range f.parameters {
		copy(t.parameter(p), from[arguments[i].constant:][:arguments[i].size])
	}
}

func (t *thread) enter(f *function) {
	if f.steps == nil {
		f.prepare()
	}
	depth := len(t.callers)
	if depth == len(t.spare) {
		t.spare = append(t.spare, nil)
	}
	t.frame = frame{function: f, below: len(t.stack.Regions)}
	t.checkStack(8 * max(0, len(f.registers)-cap(t.spare[depth])))
	t.spare[depth] = append(t.spare[depth][:0], f.registers...)
	t.registers = t.spare[depth]
	for _, s := range f.specials {
		t.registers[s.register] = uint64(s.read(t))
	}
	for _, v := range f.locals {
		address, data := t.push(v.size, v.name)
		if t.registers[v.register] = address; v.register == frameRegister {
			t.parameters = data
		}
	}
}

// checkStack is told of the bytes that the interpreter is about to allocate.
func (t *thread) checkStack(more int) {
	if t.held += more; t.stackSize > maxStack || len(t.callers) > maxCalls || t.held > maxHeld {
		sanitizer.Fail(runner.Exhausted, "its stack has overflowed, with %d calls and %d bytes", len(t.callers), t.stackSize)
	}
}

func (t *thread) leave() {
	last := len(t.callers) - 1
	if last < 0 {
		t.function = nil
		return
	}
	callee := t.frame
	t.frame, t.callers = t.callers[last], t.callers[:last]
	for i, to := range t.results {
		from := callee.function.results[i]
		copy(t.parameter(to), callee.parameters[from.constant:][:from.size])
	}
	t.pop(callee.below)
}

// isWith reports whether two threads are at one instruction, by way of the same calls.
func (t *thread) isWith(other *thread) bool {
	return isSamePlace(t.frame, other.frame) && slices.EqualFunc(t.callers, other.callers, isSamePlace)
}

func isSamePlace(a, b frame) bool { return a.function == b.function && a.next == b.next }

func (t *thread) position() sanitizer.Position {
	p := sanitizer.Position{Group: t.block.id, Local: [3]int{int(t.id[0]), int(t.id[1]), int(t.id[2])}}
	for _, f := range slices.Backward(slices.CompactFunc(append(slices.Clone(t.callers), t.frame), isSamePlace)) {
		if f.function == nil {
			continue
		}
		in := f.function.body[max(f.next-1, 0)]
		if p.Lines = append(p.Lines, t.module.trace(in)...); p.Code == "" {
			p.Code = in.spelling + " in " + f.function.name
		}
	}
	return p
}
