package bitcode

import "encoding/binary"

// A sink writes a sequence of bits.
type sink struct {
	data []byte
	// pending holds the bits that do not yet fill a word.
	pending, count uint64
	// depth counts the blocks that are open.
	depth int
}

// The ids of entries take so many bits outside any block, and in one, which may define an abbreviation.
const topLevelWidth, entryWidth = 2, 3

func (s *sink) reset() { *s = sink{data: s.data[:0]} }

// fixed writes a number of at most 32 bits.
func (s *sink) fixed(value, width uint64) {
	s.pending |= value << s.count
	if s.count += width; s.count >= 32 {
		s.data = binary.LittleEndian.AppendUint32(s.data, uint32(s.pending))
		s.pending, s.count = s.pending>>32, s.count-32
	}
}

func (s *sink) vbr(value, width uint64) {
	more := uint64(1) << (width - 1)
	for ; value >= more; value >>= width - 1 {
		s.fixed(value&(more-1)|more, width)
	}
	s.fixed(value, width)
}

func (s *sink) align() { s.fixed(0, -s.count%32) }

func (s *sink) record(code uint64, operands ...uint64) {
	s.fixed(plainRecord, entryWidth)
	s.vbr(code, 6)
	s.vbr(uint64(len(operands)), 6)
	for _, operand := range operands {
		s.vbr(operand, 6)
	}
}

func (s *sink) block(id uint64, contents func()) {
	if s.depth == 0 {
		s.fixed(enterBlock, topLevelWidth)
	} else {
		s.fixed(enterBlock, entryWidth)
	}
	s.vbr(id, 8)
	s.vbr(entryWidth, 4)
	s.align()
	s.fixed(0, 32)
	start := len(s.data)
	s.depth++
	contents()
	s.depth--
	s.fixed(endBlock, entryWidth)
	s.align()
	binary.LittleEndian.PutUint32(s.data[start-4:], uint32(len(s.data)-start)/4)
}

// blob writes a record that ends in bytes, which only an abbreviation allows. A block can have one.
func (s *sink) blob(code uint64, operands []uint64, data []byte) {
	s.fixed(defineAbbrev, entryWidth)
	s.vbr(uint64(len(operands))+2, 5)
	for _, value := range append([]uint64{code}, operands...) {
		s.fixed(1, 1) // a literal
		s.vbr(value, 8)
	}
	s.fixed(0, 1)
	s.fixed(uint64(blob), 3)

	s.fixed(firstAbbrev, entryWidth)
	s.vbr(uint64(len(data)), 6)
	s.align()
	s.data = append(append(s.data, data...), make([]byte, -len(data)&3)...)
}
