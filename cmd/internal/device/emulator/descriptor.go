package emulator

import "github.com/tricc/tricc/cmd/internal/device/runner"

// descriptor is the kernel descriptor of LLVM's AMDGPUUsage.
type descriptor struct {
	LocalSize, PrivateSize uint32
	_                      [8]byte
	Entry                  int64 // from the descriptor
	_                      [20]byte
	Accumulators           uint32 // COMPUTE_PGM_RSRC3
	Registers              uint32 // COMPUTE_PGM_RSRC1
	Resources              uint32 // COMPUTE_PGM_RSRC2
	Properties             uint16
	Preload                uint16
	_                      [4]byte
}

const descriptorSize = 64

func (d *descriptor) waveSize() int { return choose(d.Properties>>10&1 != 0, 32, 64) }

func (d *descriptor) usesPrivateMemory() bool { return d.Resources&1 != 0 }

// idCount is how many of a work-item's three ids the kernel gets.
func (d *descriptor) idCount() int { return int(d.Resources>>11&3) + 1 }

// preloaded is the range of words of the arguments that start out in registers.
func (d *descriptor) preloaded() (first, count int) { return int(d.Preload >> 7), int(d.Preload & 127) }

func (d *descriptor) firstMode() mode {
	return mode(d.Registers>>12&255 | d.Registers>>21&1*uint32(clampsNaN) | d.Registers>>23&1*uint32(ieee) | d.Registers>>26&1*uint32(halfSaturates))
}

// registerCounts is how many of each kind an instruction needs, or a wave has.
type registerCounts struct{ scalars, vectors, accumulators int }

func (c *registerCounts) include(operands []operand) {
	for _, o := range operands {
		switch end := o.first + o.count; {
		case o.kind == scalarRegister && o.first < vccRegister:
			c.scalars = max(c.scalars, end)
		case o.kind == vectorRegister && o.first < accumulators:
			c.vectors = max(c.vectors, end)
		case o.kind == vectorRegister:
			c.accumulators = max(c.accumulators, end-accumulators)
		}
	}
}

func (c registerCounts) exceed(other registerCounts) bool {
	return c.scalars > other.scalars || c.vectors > other.vectors || c.accumulators > other.accumulators
}

// reservedRegisters are the wave's own. Any others may be another wave's.
func (d *descriptor) reservedRegisters(a architecture) registerCounts {
	blocks := int(d.Registers&63) + 1
	if a.isRDNA {
		return registerCounts{scalars: vccRegister, vectors: blocks * 256 / d.waveSize()}
	}
	vectors := 4 * int(d.Accumulators&63+1)
	return registerCounts{8*int(d.Registers>>6&15+1) - a.keptScalars, min(vectors, 8*blocks), max(0, 8*blocks-vectors)}
}

// Where the processor does not set private memory up, the kernel adds a wave's offset to the start of it all.
const (
	scratchStart, scratchOffset = 0x7000_0000_0000, 0x10_0000
	waveScratch                 = scratchStart + scratchOffset
	swizzled                    = 1 << 63 // in a buffer's resource
)

// userScalars returns the first registers, which are the same for all waves.
func (d *dispatch) userScalars(arguments []byte) []uint32 {
	const queue, dispatchID = 0, 0
	var values []byte
	for n, value := range []any{[2]uint64{scratchStart | swizzled}, d.packet, uint64(queue), d.arguments, uint64(dispatchID), uint64(scratchStart), d.PrivateSize} {
		if d.Properties>>n&1 != 0 {
			values = append(values, runner.Bytes(value)...)
		}
	}
	first, count := d.preloaded()
	values = append(values, arguments[min(4*first, len(arguments)):min(4*(first+count), len(arguments))]...)
	// There may be more of them than have a meaning.
	registers := make([]uint32, d.Resources>>1&31)
	copy(registers, runner.Elements[uint32](values))
	return registers
}

// setSystemScalars sets the registers that follow the user's.
func (w *wave) setSystemScalars(waves int) {
	registers := w.scalars[:len(w.user)]
	for n, id := range w.groupID {
		if w.Resources>>(7+n)&1 != 0 {
			registers = append(registers, uint32(id))
		}
	}
	if w.Resources>>10&1 != 0 {
		registers = append(registers, uint32(bit(w.firstItem == 0))<<31|uint32(waves))
	}
	if w.usesPrivateMemory() && !w.setsScratchUp {
		w.scalars[len(registers)] = scratchOffset
	}
}
