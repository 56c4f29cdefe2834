package ptx

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sort"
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

var spaces = map[string]space{"global": global, "shared": shared, "const": constant, "local": local, "param": local}

func (s space) String() string {
	return [...]string{"generic", "global", "shared", "const", "local"}[s]
}

// Variables lie far apart, so that a stray address finds nothing. A generic address has its window at the top.
const (
	windowShift = 56
	globalGap   = 1 << 32
	windowGap   = 1 << 12

	stack = windowGap // of whichever thread asks
	// From sm_90, the system has the start of shared memory. Before, and for constants, a variable lies at 0.
	reservedShared = 1024
)

// window is what makes an address of the space generic.
func (s space) window() uint64 { return uint64(s-global) << windowShift }

func spaceOfGeneric(address uint64) space { return global + space(min(address>>windowShift, 3)) }

// A region is one variable or buffer.
type region struct {
	start, align uint64
	data         []byte
	// room is for the memory that a launch adds.
	room uint64
}

// A memory has the regions of each space, in order.
type memory [local + 1][]region

func (m *memory) add(in space, data []byte) (address uint64) {
	return m.place(in, 0, region{align: 1, data: data})
}

// place puts a region after the last, or at an address if it is the first.
func (m *memory) place(in space, first uint64, r region) (address uint64) {
	r.start = first
	if n := uint64(len(m[in])); in == global {
		r.start = (n + 1) * globalGap
	} else if n > 0 {
		last := m[in][n-1]
		r.start = alignUp(last.start+uint64(len(last.data))+last.room+windowGap, max(r.align, widestAlignment))
	}
	m[in] = append(m[in], r)
	return r.start
}

// region returns the last that starts at or before an address, or nil.
func (m *memory) region(in space, address uint64) *region {
	if i := sort.Search(len(m[in]), func(i int) bool { return m[in][i].start > address }); i > 0 {
		return &m[in][i-1]
	}
	return nil
}

func (m memory) clone() memory {
	for in := range m {
		m[in] = slices.Clone(m[in])
	}
	return m
}

// forgetShared leaves nothing of the block before.
func (m *memory) forgetShared() {
	for i, r := range m[shared] {
		m[shared][i].data = junk(len(r.data))
	}
}

// find returns the bytes of an access, and the space that they are in.
func (t *thread) find(in space, address uint64, size int) ([]byte, space) {
	if in == generic {
		in = spaceOfGeneric(address)
		address -= in.window()
	}
	r := t.region(in, address)
	if in == local && address >= stack {
		r = &region{start: stack, data: t.stack}
	}
	if r == nil || address-r.start >= globalGap {
		panic(faultf("nothing is at %v address %#x", in, address))
	}
	offset := int(address - r.start)
	switch {
	case offset+size > len(r.data):
		panic(faultf("%d bytes at offset %d are beyond a region of %d", size, offset, len(r.data)))
	case offset%size != 0:
		panic(faultf("%d bytes at offset %d are not aligned", size, offset))
	}
	return r.data[offset:][:size], in
}

const (
	widestAlignment = 128 // that of long16
	junkByte        = 0xA5
	junkWord        = junkByte * 0x0101010101010101
)

func junk(size int) []byte { return bytes.Repeat([]byte{junkByte}, size) }

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) &^ (alignment - 1) }

func get(data []byte) uint64 {
	var word [8]byte
	copy(word[:], data)
	return binary.LittleEndian.Uint64(word[:])
}

func put(data []byte, value uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], value)
	copy(data, word[:])
}
