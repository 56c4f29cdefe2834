package bitcode

import "encoding/binary"

// A sink writes a sequence of bits. It defines no abbreviations.
type sink struct {
	data []byte
	// pending holds the bits that do not yet fill a word.
	pending, count uint64
}

// entryWidth is the least that holds the ids of the entries which need no abbreviation.
const entryWidth = 2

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

// block writes a block whose entries, of the given width, contents writes together with their end.
func (s *sink) block(id, width uint64, contents func()) {
	s.fixed(enterBlock, entryWidth)
	s.vbr(id, 8)
	s.vbr(width, 4)
	s.align()
	s.fixed(0, 32)
	start := len(s.data)
	contents()
	binary.LittleEndian.PutUint32(s.data[start-4:], uint32(len(s.data)-start)/4)
}

// records writes a block of plain records.
func (s *sink) records(id uint64, contents func()) {
	s.block(id, entryWidth, func() {
		contents()
		s.fixed(endBlock, entryWidth)
		s.align()
	})
}

// copyBlock repeats the block whose contents another stream stands at. Those start and end on a word, so they can move.
func (s *sink) copyBlock(from *stream, b block) {
	start := from.pos
	from.skip(b)
	if from.err == nil {
		s.block(b.id, b.width, func() { s.data = append(s.data, from.data[start/8:b.end/8]...) })
	}
}

// stringTable writes the block of names, whose one record has to be a blob.
func (s *sink) stringTable(names []byte) {
	const width = 3
	s.block(stringTableBlock, width, func() {
		s.fixed(defineAbbrev, width)
		s.vbr(2, 5)
		s.fixed(1, 1)
		s.vbr(stringsCode, 8)
		s.fixed(0, 1)
		s.fixed(uint64(blob), 3)

		s.fixed(firstAbbrev, width)
		s.vbr(uint64(len(names)), 6)
		s.align()
		s.data = append(append(s.data, names...), make([]byte, -len(names)&3)...)
		s.fixed(endBlock, width)
		s.align()
	})
}
