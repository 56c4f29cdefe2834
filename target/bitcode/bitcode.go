// Package bitcode reads what an LLVM bitcode file says of itself: who wrote it,
// for which target, and with which symbols. It does not need LLVM, and does not
// decode function bodies, so it cannot tell whether they are sound.
//
// The format is described at https://llvm.org/docs/BitCodeFormat.html.
package bitcode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// A Module is the outline of a bitcode file.
type Module struct {
	Producer Producer
	Triple   string
	// Symbols holds the named functions, variables and aliases in the file's
	// order. LLVM's own names, which start with "llvm.", are left out.
	Symbols []Symbol
}

// A Producer is the library that wrote a file. LLVM reads the bitcode of its
// own release and of older ones.
type Producer struct {
	Name  string // such as "LLVM22.1.8"; empty before LLVM 3.8
	Major int    // the LLVM release, or 0 if Name does not tell
}

// A Symbol is a function, variable or alias.
type Symbol struct {
	Name string
	// Defined reports that the module supplies the symbol. A body that is there
	// only to be inlined (available_externally) does not count.
	Defined bool
	// Local reports that other modules cannot refer to the symbol.
	Local bool
	// Weak reports that a definition may give way to another, or that a
	// reference may stay unresolved.
	Weak bool
	// Kernel reports a function with a kernel calling convention. CUDA kernels
	// that are marked in metadata alone, as before LLVM 20, are not seen.
	Kernel bool
}

const (
	rawMagic     = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b"
	wrapperSize  = 20 // magic, version, offset, size, processor
)

// Is reports whether data starts like a bitcode file, wrapped or not.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(rawMagic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// Read returns the outline of the bitcode file in data. An error for a
// truncated or damaged file gives the offset of the fault.
func Read(data []byte) (*Module, error) {
	s, err := openFile(data)
	if err != nil {
		return nil, err
	}
	return readFile(s)
}

// openFile starts to read a file, wrapped or not.
func openFile(data []byte) (*stream, error) {
	start, end := int64(0), int64(len(data))
	if offset, size, ok := unwrap(data); ok {
		if offset+size > end {
			return nil, fmt.Errorf("truncated bitcode: its wrapper needs %d bytes, but the file ends at offset %d", offset+size, end)
		}
		start, end = offset, offset+size
	}
	return newStream(data[start:end], start)
}

// ReadProducer reads no more of a bitcode file than it needs to tell who wrote it.
func ReadProducer(r io.Reader) (Producer, error) {
	const enough = 1024 // an identification block takes about 30 bytes
	head, err := io.ReadAll(io.LimitReader(r, enough))
	if err != nil {
		return Producer{}, err
	}
	offset, _, wrapped := unwrap(head)
	if wrapped {
		r = io.MultiReader(bytes.NewReader(head), r)
		if _, err := io.CopyN(io.Discard, r, offset); err != nil {
			return Producer{}, fmt.Errorf("cannot reach the wrapped bitcode at offset %d: %w", offset, err)
		}
		if head, err = io.ReadAll(io.LimitReader(r, enough)); err != nil {
			return Producer{}, err
		}
	}
	s, err := newStream(head, offset)
	if err != nil {
		return Producer{}, err
	}
	var producer Producer
	if b := s.topLevelBlock(); b.id == identificationBlock {
		producer = readIdentification(s, b)
	} else if b.id != moduleBlock {
		s.fail("the file does not start with a module")
	}
	if s.err != nil {
		return Producer{}, s.err
	}
	return producer, nil
}

// unwrap returns where the bitcode lies, if data starts with a wrapper header.
func unwrap(data []byte) (offset, size int64, ok bool) {
	if len(data) < wrapperSize || !bytes.HasPrefix(data, []byte(wrapperMagic)) {
		return 0, 0, false
	}
	return int64(binary.LittleEndian.Uint32(data[8:])), int64(binary.LittleEndian.Uint32(data[12:])), true
}

// newStream starts to read data, which lies at offset base in its file.
func newStream(data []byte, base int64) (*stream, error) {
	if !bytes.HasPrefix(data, []byte(rawMagic)) {
		if Is(data) || base > 0 {
			return nil, fmt.Errorf("damaged bitcode at offset %d: the wrapper holds no bitcode", base)
		}
		return nil, errors.New("not LLVM bitcode")
	}
	return &stream{data: data, base: base, pos: 8 * uint64(len(rawMagic))}, nil
}

func newProducer(name string) Producer {
	producer := Producer{Name: name}
	if version, ok := strings.CutPrefix(name, "LLVM"); ok {
		major, _, _ := strings.Cut(version, ".")
		if n, err := strconv.ParseUint(major, 10, 16); err == nil {
			producer.Major = int(n)
		}
	}
	return producer
}
