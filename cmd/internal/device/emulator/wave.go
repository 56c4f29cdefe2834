package emulator

import (
	"fmt"
	"iter"
	"math/bits"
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
	copy(w.scalars[:], w.user)
	w.setSystemScalars((group.items() + w.lanes - 1) / w.lanes)
	count := min(w.lanes, group.items()-firstItem)
	w.write(scalars(execRegister, 2), 0, 1<<count-1)
	for lane := range count {
		id := group.localID(firstItem + lane)
		w.vectors[0][lane] = uint32(id[0]|id[1]<<10|id[2]<<20) & (1<<(10*w.idCount()) - 1)
	}
}

// workItem returns a lane's global id.
func (w *wave) workItem(lane int) []int {
	id := w.localID(w.firstItem + lane)
	for n := range id {
		id[n] += w.groupID[n]*w.group[n] + w.offset[n]
	}
	return id[:w.dimensions]
}

// A fault is what an instruction panics with when the program is to blame.
type fault string

// turn is how many instructions a wave runs at most, so that one which waits for another lets it go on.
const turn = 1 << 14

// takeTurn runs the wave until it ends, reaches a barrier or has had its turn.
func (w *wave) takeTurn() (err error) {
	var in *instruction
	defer func() {
		switch problem := recover().(type) {
		case nil:
		case fault:
			err = fmt.Errorf("%s: %s", in.text, problem)
		case error:
			err = fmt.Errorf("%s: %w", in.text, problem)
		default:
			panic(problem)
		}
	}()
	for steps := 0; steps < turn && !w.waiting && !w.ended; steps++ {
		if in = w.code.at(w.pc); in == nil {
			return fmt.Errorf("there is no instruction at %#x", w.pc-imageBase)
		}
		if in.execute == nil {
			if err := in.decode(w.architecture, w.lanes); err != nil {
				return err
			}
		}
		if in.registers.exceed(w.reserved) {
			panic(fault("the kernel's descriptor does not reserve that register"))
		}
		w.pc += in.size
		in.execute(w)
	}
	return nil
}

// mask reads vcc or exec, which have a bit for each lane.
func (w *wave) mask(register int) uint64 {
	return (uint64(w.scalars[register]) | uint64(w.scalars[register+1])<<32) & (1<<uint(w.lanes) - 1)
}

func (w *wave) exec() uint64 { return w.mask(execRegister) }

func lanesOf(mask uint64) iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; mask != 0 && yield(bits.TrailingZeros64(mask)); mask &= mask - 1 {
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
