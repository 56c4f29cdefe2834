// Package elfnote reads and writes the notes in a section of a little-endian ELF file.
package elfnote

import (
	"encoding/binary"
	"errors"
)

// A Note is one entry of a section.
type Note struct {
	Kind Kind
	Body string
}

// A Kind is an owner, with its NUL, and one of that owner's types.
type Kind struct {
	Owner string
	Type  uint32
}

// AMDMetadata is the kind that describes kernels, in MessagePack.
func AMDMetadata() Kind { return Kind{"AMDGPU\x00", 32} }

// AMDTarget is the kind that names the target where no metadata does.
func AMDTarget() Kind { return Kind{"AMD\x00", 11} }

const headerSize = 12

func aligned(size uint64) uint64 { return (size + 3) &^ 3 }

// Read splits a section.
func Read(data []byte) (notes []Note, err error) {
	word := func(n int) uint64 { return uint64(binary.LittleEndian.Uint32(data[4*n:])) }
	for len(data) > 0 {
		if len(data) < headerSize || headerSize+aligned(word(0))+word(1) > uint64(len(data)) {
			return nil, errors.New("it ends inside a note")
		}
		start := headerSize + aligned(word(0))
		notes = append(notes, Note{Kind{string(data[headerSize:][:word(0)]), uint32(word(2))}, string(data[start:][:word(1)])})
		data = data[min(start+aligned(word(1)), uint64(len(data))):]
	}
	return notes, nil
}

// Write undoes [Read].
func Write(notes []Note) (data []byte) {
	for _, note := range notes {
		data, _ = binary.Append(data, binary.LittleEndian, [...]uint32{uint32(len(note.Kind.Owner)), uint32(len(note.Body)), note.Kind.Type})
		for _, part := range [...]string{note.Kind.Owner, note.Body} {
			data = append(data, part...)
			data = append(data, make([]byte, -len(data)&3)...)
		}
	}
	return data
}
