package spirv

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"github.com/tricc/tricc/target/spirv/spec"
)

const headerWords = 5

// FormatError reports a damaged module.
type FormatError struct {
	Offset int // in bytes, from the start of the encoded module
	Reason string
}

func (e *FormatError) Error() string {
	return fmt.Sprintf("damaged SPIR-V at offset %d: %s", e.Offset, e.Reason)
}

func damaged(word int, format string, args ...any) error {
	return &FormatError{4 * word, fmt.Sprintf(format, args...)}
}

// Is reports whether data starts like a module, in either byte order.
func Is(data []byte) bool {
	return len(data) >= 4 && (binary.LittleEndian.Uint32(data) == spec.Magic || binary.BigEndian.Uint32(data) == spec.Magic)
}

// Decode reads a module in either byte order, and applies [Module.Check] to it.
// The error is a [*FormatError]. The module does not refer to data.
//
// The format records no length, so a module that was cut between two functions
// is caught only if what remains refers to something lost.
func Decode(data []byte) (*Module, error) {
	m := new(Module)
	words, err := m.decodeHeader(data)
	if err != nil {
		return nil, err
	}
	counts, err := countInstructions(words)
	if err != nil {
		return nil, err
	}
	layout := newLayout(m, counts)
	for at := headerWords; at < len(words); {
		end := at + int(words[at]>>16)
		err := layout.next().decode(words[at:end:end])
		if err == nil {
			err = layout.add()
		}
		if err != nil {
			return nil, damaged(at, "%v", err)
		}
		at = end
	}
	if err := layout.finish(); err != nil {
		return nil, damaged(len(words), "%v", err)
	}
	if err := m.Check(); err != nil {
		return nil, err
	}
	return m, nil
}

func (m *Module) decodeHeader(data []byte) ([]uint32, error) {
	if !Is(data) {
		return nil, damaged(0, "it does not start with the magic number %#08x", spec.Magic)
	}
	m.BigEndian = binary.BigEndian.Uint32(data) == spec.Magic
	if len(data)%4 != 0 || len(data) < 4*headerWords {
		return nil, damaged(len(data)/4, "it is cut short after %d bytes", len(data))
	}
	words := make([]uint32, len(data)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i : 4*i+4])
	}
	if m.BigEndian {
		for i, word := range words {
			words[i] = bits.ReverseBytes32(word)
		}
	}
	if words[1]&0xff0000ff != 0 {
		return nil, damaged(1, "%#08x is not a version", words[1])
	}
	m.Version, m.Generator, m.Bound, m.Schema = spec.Version(words[1]>>8), words[2], ID(words[3]), words[4]
	return words, nil
}

type counts struct{ insts, blocks, funcs int }

// countInstructions also makes sure that the instructions fill the module exactly.
func countInstructions(words []uint32) (n counts, err error) {
	for at := headerWords; at < len(words); n.insts++ {
		op, length := spec.Op(words[at]), int(words[at]>>16)
		switch {
		case length == 0:
			return n, damaged(at, "an instruction has no words")
		case length > len(words)-at:
			return n, damaged(at, "it is cut short inside %v", op)
		case op == spec.OpLabel && length > 1:
			n.blocks++
		case op == spec.OpFunction && length > 2:
			n.funcs++
		}
		at += length
	}
	return n, nil
}

func (in *Inst) decode(words []uint32) error {
	op, rest := spec.Op(words[0]), words[1:]
	var typ, result ID
	if info := op.Info(); info != nil {
		if info.HasType && len(rest) > 0 {
			typ, rest = ID(rest[0]), rest[1:]
		}
		if info.HasResult && len(rest) > 0 {
			result, rest = ID(rest[0]), rest[1:]
		}
		if info.HasType != (typ != 0) || info.HasResult != (result != 0) {
			return fmt.Errorf("%v lacks its type or its result", op)
		}
	}
	in.Op, in.Type, in.Result, in.Operands = op, typ, result, rest
	return nil
}

// Encode returns the binary form of m. It fails only for an instruction that
// the format cannot hold; [Module.Check] finds other faults.
func (m *Module) Encode() ([]byte, error) {
	data := appendWords(make([]byte, 0, 4*m.words()), spec.Magic, uint32(m.Version)<<8, m.Generator, uint32(m.Bound), m.Schema)
	for in := range m.All() {
		if in.words() > maxWords {
			return nil, fmt.Errorf("cannot encode SPIR-V: %w", tooLong(in))
		}
		data = in.appendTo(data)
	}
	if m.BigEndian {
		for word := range slices.Chunk(data, 4) {
			slices.Reverse(word)
		}
	}
	return data, nil
}

func (in *Inst) appendTo(data []byte) []byte {
	data = appendWords(data, uint32(in.words())<<16|uint32(in.Op))
	if in.Type != 0 {
		data = appendWords(data, uint32(in.Type))
	}
	if in.Result != 0 {
		data = appendWords(data, uint32(in.Result))
	}
	return appendWords(data, in.Operands...)
}

func appendWords(data []byte, words ...uint32) []byte {
	for _, word := range words {
		data = binary.LittleEndian.AppendUint32(data, word)
	}
	return data
}
