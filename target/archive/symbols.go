package archive

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// An archive records no length, so only the member offsets in its symbol table
// show that it was cut between two members.

// checkGNUSymbols checks a table that starts with a count and that many offsets.
func checkGNUSymbols(data []byte, width, fileSize int) error {
	t := numbers{data, width, binary.BigEndian}
	return t.checkOffsets(1, t.at(0), 1, fileSize)
}

// checkBSDSymbols checks a table that starts with a size in bytes and that many
// bytes of pairs, each a name and an offset.
func checkBSDSymbols(data []byte, width, fileSize int) error {
	t := numbers{data, width, binary.LittleEndian}
	return t.checkOffsets(2, t.at(0)/uint64(width), 2, fileSize)
}

// checkZOSSymbols checks a table that starts with a count and that many pairs, each an offset and flags.
func checkZOSSymbols(data []byte, fileSize int) error {
	t := numbers{data, 4, binary.BigEndian}
	return t.checkOffsets(1, 2*t.at(0), 2, fileSize)
}

type numbers struct {
	data  []byte
	width int
	order binary.ByteOrder
}

// at returns number i, or 0 past the end.
func (t numbers) at(i int) uint64 {
	switch {
	case i >= len(t.data)/t.width:
		return 0
	case t.width == 4:
		return uint64(t.order.Uint32(t.data[4*i:]))
	default:
		return t.order.Uint64(t.data[8*i:])
	}
}

// checkOffsets checks every step'th number from first to last.
func (t numbers) checkOffsets(first int, last uint64, step, fileSize int) error {
	if last > 0 && last >= uint64(len(t.data)/t.width) {
		return errors.New("the symbol table is damaged")
	}
	for i := first; i <= int(last); i += step {
		if offset := t.at(i); offset >= uint64(fileSize) {
			return fmt.Errorf("the file is truncated: the symbol table lists a member at offset %d", offset)
		}
	}
	return nil
}
