package emulator

import (
	"bytes"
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

// A use is what an instruction does with memory.
type use uint8

const (
	reading use = iota
	writing
	updatingMemory
)

// reach finds an address in any space. Every access but a scalar load goes through it.
func (w *wave) reach(address uint64, lane, size int, _ use) []byte {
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
		w.vectors[to.first+n][lane] = binary.LittleEndian.Uint32(data[4*n:])
	}
}

func (w *wave) store(from operand, lane int, data []byte) {
	for n := range from.count {
		binary.LittleEndian.PutUint32(data[4*n:], w.vectors[from.first+n][lane])
	}
}

func number(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

func setNumber(data []byte, value uint64) {
	for n := range data {
		data[n] = byte(value >> (8 * n))
	}
}

func junkBytes(size int) []byte { return bytes.Repeat([]byte{junk & 255}, size) }
