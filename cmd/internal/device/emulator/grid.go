package emulator

import (
	"encoding/binary"

	"github.com/tricc/tricc/cmd/internal/device/runner"
)

// A gridBarrier is what the runtime sets up for a cooperative launch: a counter in memory, and for
// older processors a barrier in the global data share.
type gridBarrier struct {
	counter []byte
	// waiting has the waves at the hardware's barrier, and released those that it has let go and that have yet to notice.
	waiting, released map[*wave]bool
}

// addGridInfo describes the only grid of the launch to ROCm's library.
func (d *dispatch) addGridInfo() (address uint64) {
	const counterOffset = 32
	info := struct {
		_                  uint64 // the barrier of several grids
		Grid, Grids        uint32
		ItemsBefore, Items uint64
		Counter            [2]uint32
		Groups, _          uint32
	}{Grids: 1, Items: 1, Groups: 1}
	for n := range 3 {
		info.Items *= uint64(d.global[n])
		info.Groups *= uint32((d.global[n] + d.group[n] - 1) / d.group[n])
	}
	data := runner.Bytes(info)
	d.grid = gridBarrier{data[counterOffset:], map[*wave]bool{}, map[*wave]bool{}}
	return d.memory.add("the grid's barrier", data)
}

func (b *gridBarrier) isInUse() bool {
	return len(b.waiting) > 0 || b.counter != nil && binary.LittleEndian.Uint32(b.counter) != 0
}

func gridOpcodes() []opcode {
	return []opcode{{"ds_gws_barrier", "", func(d *decoder) action {
		others := d.next()
		delete(d.modifiers, "gds")
		return func(w *wave) {
			b := &w.grid
			if !b.released[w] {
				b.waiting[w] = true
			}
			if len(b.waiting) > int(uint32(w.read(others, w.firstLane()))) {
				b.waiting, b.released = b.released, b.waiting
			}
			if !b.released[w] {
				w.pc = w.at
			}
			delete(b.released, w)
		}
	}}}
}
