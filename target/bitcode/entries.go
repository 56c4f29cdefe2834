package bitcode

import "slices"

// A Block is a place in the entries of one block, for a reader that knows what they mean.
type Block struct {
	// ID says what kind of block it is.
	ID uint64

	stream
	block
	// known are the abbreviations that the file defines for each kind of block.
	known map[uint64][]abbrev
	last  entry
}

// An Entry is a record, or a nested block. Its slices last until the next is read, of any block around or within its own.
type Entry struct {
	Code     uint64
	Operands []uint64
	Blob     []byte
	Block    *Block
}

// Blocks returns those at the top level of a file.
func Blocks(data []byte) (blocks []*Block, err error) {
	s, err := openFile(data)
	if err != nil {
		return nil, err
	}
	for s.left() > 64 {
		b := s.topLevelBlock()
		blocks = append(blocks, &Block{ID: b.id, stream: *s, block: b})
		s.skip(b)
	}
	return blocks, s.err
}

// Next reads an entry, and reports whether there was one. A nested block need not be read.
func (b *Block) Next(e *Entry) bool {
	for last := &b.last; b.next(&b.block, last); {
		switch inner := last.block; {
		case last.kind == recordEntry:
			*e = Entry{Code: last.code, Operands: last.operands, Blob: last.blob}
			return true
		case last.kind == abbrevEntry:
		case inner.id == blockInfoBlock:
			b.known = b.blockInfo(inner)
		default:
			inner.abbrevs = slices.Clip(b.known[inner.id])
			*e = Entry{Block: &Block{ID: inner.id, stream: b.stream, block: inner, known: b.known, last: entry{operands: last.operands}}}
			b.skip(inner)
			return b.err == nil
		}
	}
	return false
}

// Left returns how many bytes of the block are still to be read.
func (b *Block) Left() int { return int((b.end - min(b.pos, b.end)) / 8) }

// Err returns the damage that has ended the block early, or nil.
func (b *Block) Err() error { return b.err }

// Lengths reads the numbers with which a blob of metadata strings begins. It returns nil if there are too few.
func Lengths(blob []byte, count uint64) []uint64 {
	if s := (stream{data: blob}); s.need(count, 6) {
		if lengths := s.appendVBR6(nil, count); s.err == nil {
			return lengths
		}
	}
	return nil
}

// A Writer writes blocks and records, for one who knows what they mean.
type Writer struct{ sink }

// NewFile starts a file.
func NewFile() *Writer { return &Writer{sink{data: []byte(rawMagic)}} }

// NewPart starts some entries of a block, for [Writer.Append].
func NewPart() *Writer { return &Writer{sink{depth: 1}} }

// Record writes one.
func (w *Writer) Record(code uint64, operands ...uint64) { w.record(code, operands...) }

// Blob writes a record that ends in bytes. A block can have one.
func (w *Writer) Blob(code uint64, operands []uint64, data []byte) { w.blob(code, operands, data) }

// Block writes one around some entries.
func (w *Writer) Block(id uint64, entries func()) { w.block(id, entries) }

// Append adds a part. Both must end with a block, and so with a whole word.
func (w *Writer) Append(part *Writer) { w.data = append(w.data, part.data...) }

// Bytes returns a file whose blocks have all been written.
func (w *Writer) Bytes() []byte { return w.data }

// EncodeLengths is the reverse of [Lengths].
func EncodeLengths(lengths []uint64) []byte {
	var s sink
	for _, length := range lengths {
		s.vbr(length, 6)
	}
	s.align()
	return s.data
}
