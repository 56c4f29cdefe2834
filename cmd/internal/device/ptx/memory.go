package ptx

import (
	"encoding/binary"
	"slices"

	"github.com/tricc/tricc/cmd/internal/device/sanitizer"
)

// A space is one of PTX's state spaces. Parameters lie in local memory.
type space uint8

const (
	generic space = iota
	global
	shared
	constant
	local
)

var spaces = map[string]space{
	"global": global, "const": constant, "shared": shared, "shared::cta": shared,
	"local": local, "param": local, "param::entry": local, "param::func": local,
}

// sourceName is OpenCL's, which all messages use.
func (s space) sourceName() string {
	return [...]string{"generic", "global", "local", "constant", "private"}[s]
}

// A generic address has its window at the top.
const windowShift = 56

// window is what makes an address of the space generic.
func (s space) window() uint64 { return uint64(s-global) << windowShift }

// spaceOfGeneric takes the nearest window, since a stray address may be before a space's start.
func spaceOfGeneric(address uint64) space {
	return global + space((address+1<<(windowShift-1))>>windowShift&3)
}

// A memory has the regions of each space. Of local memory it has only the gap, as each thread has its own.
type memory [local + 1]sanitizer.Space

// newMemory leaves gaps as wide as the addresses of each space allow, for as many variables as the text may declare.
func newMemory(capability int, text tokens) (m memory) {
	// Outside global memory an address has 32 bits, and before sm_60 only 24 of them survive in a generic one.
	room, stackGap := uint64(1<<31), uint64(1<<18)
	if capability < 60 {
		room, stackGap = 1<<23, 1<<12
	}
	declarations := [local]uint64{}
	for _, token := range text {
		declarations[shared] += bit(token == ".shared")
		declarations[constant] += bit(token == ".const")
	}
	m[global].Gap, m[local].Gap = sanitizer.GlobalGap, stackGap
	m[shared].Gap, m[constant].Gap = room/(declarations[shared]+1), 1<<31/(declarations[constant]+1)
	return m
}

// firstAddress is 0 where it is on hardware, on which a variable may thus be at null.
func (m *module) firstAddress(in space) uint64 {
	const reservedShared = 1024 // for the system
	switch {
	case in == global:
		return sanitizer.GlobalGap
	case in == shared && m.capability >= 90:
		return reservedShared
	}
	return 0
}

func (m memory) clone() memory {
	for in := range m {
		m[in] = m[in].Clone()
	}
	return m
}

// addShared adds to the dynamic shared memory. The first call takes the place that the module has kept for it.
func (l *launch) addShared(offset uint64, size int, r sanitizer.Region) {
	if l.dynamicShared.Allocate(size); size < 0 || l.module.dynamicShared == nil {
		return
	}
	r.Start, r.Data = l.module.dynamicShared.address+offset, make([]byte, min(size, l.module.mostShared()))
	if kept := l.memory[shared].At(r.Start); kept != nil {
		*kept = r
	} else {
		l.memory[shared].Insert(r)
	}
}

// A place is where an instruction reads or writes.
type place struct {
	sanitizer.Site
	space    space
	register int
	offset   uint64
	isNarrow bool
}

func newPlace(in space, address operand, size int) *place {
	if in == generic {
		in = address.space // A variable's name stands for its generic address.
	}
	return &place{sanitizer.Site{Align: uint64(size)}, in, address.register, address.constant, address.isNarrow}
}

// resolve returns a place's space, which is never the generic one, and its address there.
func (t *thread) resolve(p *place) (space, uint64) {
	address := t.registers[p.register] + p.offset
	if p.isNarrow {
		address = uint64(int32(address))
	}
	if p.space == generic {
		in := spaceOfGeneric(address)
		return in, address - in.window()
	}
	return p.space, address
}

func (t *thread) regions(in space, address uint64) *sanitizer.Space {
	switch {
	case in == local:
		return &t.stack
	case in == shared:
		return &t.shared
	case in == global && address-heapStart < heapStart:
		return &t.heap.Space
	}
	return &t.memory[in]
}

func (t *thread) read(p *place, size int) []byte {
	in, address := t.resolve(p)
	return t.Read(t.regions(in, address), &p.Site, address, size)
}

func (t *thread) write(p *place, size int) []byte {
	in, address := t.resolve(p)
	return t.Write(t.regions(in, address), &p.Site, address, size)
}

// readAt is for the library's functions, which take generic addresses.
func (t *thread) readAt(address uint64, size int) []byte {
	return t.read(&place{offset: address}, size)
}

// push adds a region of junk to the stack, in the memory of one that was popped.
func (t *thread) push(size int, name string) (address uint64, data []byte) {
	regions := t.stack.Regions
	if len(regions) < cap(regions) {
		data = regions[:len(regions)+1][len(regions)].Data
	}
	t.stackSize += size
	t.checkStack(max(0, size-cap(data)))
	data = slices.Grow(data[:0], size)[:size]
	sanitizer.Fill(data)
	return t.stack.Append(sanitizer.Region{Start: t.stack.Gap, Data: data, Name: name}), data
}

// pop leaves that many regions on the stack.
func (t *thread) pop(count int) {
	for i := range t.stack.Regions[count:] {
		t.stackSize -= len(t.stack.Regions[count+i].Data)
	}
	t.stack.Regions = t.stack.Regions[:count]
}

const (
	widestAlignment = 128 // that of long16
	junkWord        = sanitizer.Junk * 0x0101010101010101
)

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) &^ (alignment - 1) }

// get reads a number of 1, 2, 4 or 8 bytes.
func get(data []byte) uint64 {
	switch len(data) {
	case 4:
		return uint64(binary.LittleEndian.Uint32(data))
	case 8:
		return binary.LittleEndian.Uint64(data)
	case 2:
		return uint64(binary.LittleEndian.Uint16(data))
	}
	return uint64(data[0])
}

func put(data []byte, value uint64) {
	switch len(data) {
	case 4:
		binary.LittleEndian.PutUint32(data, uint32(value))
	case 8:
		binary.LittleEndian.PutUint64(data, value)
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(value))
	default:
		data[0] = byte(value)
	}
}
