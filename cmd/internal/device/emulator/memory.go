package emulator

import (
	"encoding/binary"
	"fmt"
)

// Addresses are so far apart that a stray one finds nothing.
const (
	regionBits  = 36
	imageBase   = 1 << regionBits
	localBase   = 1 << 48 // where local and private memory appear to flat instructions
	privateBase = 2 << 48
)

// memory is the regions of global memory, starting with the code object's image.
type memory [][]byte

func (m *memory) add(region []byte) (address uint64) {
	*m = append(*m, region)
	return uint64(len(*m)) << regionBits
}

func (m memory) region(address uint64) (region []byte, offset uint64) {
	if n := address >> regionBits; n >= 1 && n <= uint64(len(m)) {
		return m[n-1], address & (1<<regionBits - 1)
	}
	panic(fault(fmt.Sprintf("nothing is at address %#x", address)))
}

// padded returns a copy in which bytes beyond the region's end are 0.
func (m memory) padded(address uint64, size int) []byte {
	region, offset := m.region(address)
	data := make([]byte, size)
	copy(data, within(region, offset, max(1, min(size, len(region)-int(offset)))))
	return data
}

func within(region []byte, offset uint64, size int) []byte {
	if offset+uint64(size) > uint64(len(region)) {
		panic(fault(fmt.Sprintf("%d bytes at offset %d are beyond a region of %d", size, offset, len(region))))
	}
	return region[offset:][:size]
}

// flat finds an address in any space.
func (w *wave) flat(address uint64, lane, size int) []byte {
	switch offset := uint64(uint32(address)); address - offset {
	case localBase:
		return within(w.local, offset, size)
	case privateBase:
		return within(w.private[lane], offset, size)
	}
	region, offset := w.memory.region(address)
	return within(region, offset, size)
}

func (w *wave) load(to operand, lane int, data []byte) {
	for n := range to.count {
		*w.register(to, n, lane) = binary.LittleEndian.Uint32(data[4*n:])
	}
}

// bytes returns the contents of up to four registers.
func (w *wave) bytes(from operand, lane int) []byte {
	data := make([]byte, 0, 16)
	for n := range from.count {
		data = binary.LittleEndian.AppendUint32(data, *w.register(from, n, lane))
	}
	return data
}

func number(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}
