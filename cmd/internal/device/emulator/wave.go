package emulator

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

const maxLanes = 64

// A wave is up to 32 or 64 work-items that run in step.
type wave struct {
	*dispatch
	*workGroup
	firstItem int // the place of lane 0 in the group

	pc      uint64
	scc     bool
	mode    mode
	indexes bool // m0 is added to the numbers of some vector registers
	scalars [128]uint32
	vectors [2 * accumulators][maxLanes]uint32
	private [maxLanes][]byte

	// localStores has a bit for each access to local memory that has not been waited for, the latest lowest. It is set for a store.
	localStores uint64

	waiting, ended bool

	// current is the running instruction, at the address at. Its lane is the one whose access is under way, or -1.
	current *instruction
	at      uint64
	lane    int
	// returns has the address after each call that is under way.
	returns []uint64
	// missed has the lanes that were masked off at a barrier, as those are that have returned.
	missed   uint64
	missedAt place
}

// junk is in registers and private memory at first, so that code which counts on zeros shows.
const junk = 0xCDCDCDCD

func (d *dispatch) newWave() *wave {
	w := &wave{dispatch: d}
	for n := range w.scalars {
		w.scalars[n] = junk
	}
	for lane := range maxLanes {
		w.vectors[0][lane] = junk
	}
	for n := range w.vectors {
		w.vectors[n] = w.vectors[0]
	}
	// A function saves the registers of all lanes, also of those with no work-item.
	for lane := range d.lanes {
		w.private[lane] = junkBytes(choose(d.usesPrivateMemory(), int(d.PrivateSize), 0))
	}
	return w
}

// start puts a wave at the kernel's entry. As on hardware, it keeps what the last group left in it.
func (w *wave) start(group *workGroup, firstItem int) {
	w.workGroup, w.firstItem, w.pc, w.mode = group, firstItem, w.entry, w.firstMode()
	w.indexes, w.localStores, w.waiting, w.ended = false, 0, false, false
	w.returns, w.missed = w.returns[:0], 0
	copy(w.scalars[:], w.user)
	w.setSystemScalars((group.items() + w.lanes - 1) / w.lanes)
	count := min(w.lanes, group.items()-firstItem)
	w.write(scalars(execRegister, 2), 0, 1<<count-1)
	for lane := range count {
		id := group.localID(firstItem + lane)
		w.vectors[0][lane] = uint32(id[0]|id[1]<<10|id[2]<<20) & (1<<(10*w.idCount()) - 1)
	}
}

// A place is where a work-item of the group is, or was.
type place struct {
	item    int
	at      uint64
	returns []uint64
}

func (w *wave) place(lane int) place {
	return place{min(w.firstItem+lane, w.items()-1), w.at, slices.Clone(w.returns)}
}

func (w *wave) position(lane int) sanitizer.Position { return w.positionOf(w.place(lane)) }

func (w *wave) positionOf(p place) sanitizer.Position {
	position := sanitizer.Position{Group: w.groupID, Local: w.localID(p.item), Lines: w.trace(p.at, p.returns)}
	if in := w.code.at(p.at); in != nil {
		position.Code = in.text
	}
	return position
}

// A fault is what an instruction panics with when the compiler is to blame.
type fault string

func (f fault) Error() string { return string(f) }

// turn is about how many instructions a wave runs at a time, so that one which waits for another lets it go on.
const turn = 1 << 14

// takeTurn runs the wave until it ends, reaches a barrier or has had its turn.
func (w *wave) takeTurn() {
	steps := 0
	// A turn ends after a jump, where exec has the lanes that are in the loop.
	for ; (steps < turn || w.pc == w.at+w.current.size) && !w.waiting && !w.ended; steps++ {
		in := w.code.at(w.pc)
		if in == nil {
			panic(fault("no instruction follows it"))
		}
		if w.current, w.at, w.lane = in, w.pc, -1; in.execute == nil {
			if err := in.decode(w.architecture, w.lanes); err != nil {
				sanitizer.Abort(err)
			}
		}
		if in.registers.exceed(w.reserved) {
			panic(fault("the kernel's descriptor does not reserve that register"))
		}
		w.pc += in.size
		in.execute(w)
	}
	w.lane = -1
	w.Step(steps)
}

// mask reads vcc or exec, which have a bit for each lane.
func (w *wave) mask(register int) uint64 {
	return (uint64(w.scalars[register]) | uint64(w.scalars[register+1])<<32) & (1<<uint(w.lanes) - 1)
}

func (w *wave) exec() uint64 { return w.mask(execRegister) }

func lanesOf(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for mask != 0 && yield(bits.TrailingZeros64(mask)) {
			mask &= mask - 1
		}
	}
}

// read returns up to 64 bits.
func (w *wave) read(o operand, lane int) uint64 {
	switch {
	case o.count == 0:
		return o.bits
	case o.kind == scalarRegister && o.count == 1:
		return uint64(w.scalars[o.first])
	case o.kind == scalarRegister:
		return uint64(w.scalars[o.first]) | uint64(w.scalars[o.first+1])<<32
	case o.count == 1:
		return uint64(w.vectors[o.first][lane])
	}
	return uint64(w.vectors[o.first][lane]) | uint64(w.vectors[o.first+1][lane])<<32
}

func (w *wave) write(o operand, lane int, value uint64) {
	for n := range o.count {
		if o.kind == scalarRegister {
			w.scalars[o.first+n] = uint32(value)
		} else {
			w.vectors[o.first+n][lane] = uint32(value)
		}
		value >>= 32
	}
}
