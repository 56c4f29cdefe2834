package inspect

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/tricc/tricc/target"
)

// An elfFile is an ELF file whose sections and segments all lie within its data.
type elfFile struct {
	*elf.File
	data []byte
}

func readELF(data []byte) (*Program, error) {
	parsed, err := elf.NewFile(anyVersion{bytes.NewReader(data)})
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("truncated ELF file: its headers run past the end, at offset %d", len(data))
	}
	if err != nil {
		return nil, fmt.Errorf("damaged ELF file: %w", err)
	}
	f := elfFile{parsed, data}
	format, read := target.CodeObject, readCodeObject
	switch {
	case f.Machine == elf.EM_CUDA:
		format, read = target.Cubin, readCubin
	case f.Machine != elf.EM_AMDGPU:
		return nil, fmt.Errorf("%w: it is an ELF file for %v", ErrFormat, f.Machine)
	}
	if err := f.checkExtents(); err != nil {
		return nil, fmt.Errorf("truncated %s: %w", format, err)
	}
	p := &Program{Format: format, Relocatable: f.Type == elf.ET_REL}
	if err := read(f, p); err != nil {
		return nil, fmt.Errorf("damaged %s: %w", format, err)
	}
	return p, nil
}

func (f elfFile) isStored(s *elf.Section) bool {
	// NVIDIA has its own types for writable memory that takes no room in the file.
	isNVIDIAs := f.Machine == elf.EM_CUDA && s.Type >= elf.SHT_LOPROC && s.Flags&elf.SHF_WRITE != 0
	return s.FileSize > 0 && s.Type != elf.SHT_NOBITS && !isNVIDIAs
}

func (f elfFile) checkExtents() error {
	end := uint64(len(f.data))
	inside := func(offset, length uint64) bool { return offset <= end && length <= end-offset }
	for _, s := range f.Sections {
		if f.isStored(s) && !inside(s.Offset, s.FileSize) {
			return fmt.Errorf("section %q runs past the end, at offset %d", s.Name, end)
		}
	}
	for i, p := range f.Progs {
		if p.Filesz > 0 && !inside(p.Off, p.Filesz) {
			return fmt.Errorf("segment %d runs past the end, at offset %d", i, end)
		}
	}
	return nil
}

// contents returns a section as it is stored. It takes nil for one that is missing.
func (f elfFile) contents(s *elf.Section) []byte {
	if s == nil || !f.isStored(s) {
		return nil
	}
	return f.data[s.Offset:][:s.FileSize]
}

// addELFSymbol lists a defined symbol, which is no kernel, as a function and as an export if it is those.
func (p *Program) addELFSymbol(s elf.Symbol) {
	kind, binding := elf.ST_TYPE(s.Info), elf.ST_BIND(s.Info)
	if kind == elf.STT_FUNC {
		p.Functions = append(p.Functions, Function{Name: s.Name, CodeSize: sizeOf(s.Size).orZero()})
	}
	if binding != elf.STB_LOCAL && kind != elf.STT_NOTYPE {
		p.Exports = append(p.Exports, Export{Name: s.Name, Weak: binding == elf.STB_WEAK})
	}
}

// u16 and u32 read a field at an offset that the caller has checked.
func u16(data []byte, at int) int { return int(binary.LittleEndian.Uint16(data[at:])) }

func u32(data []byte, at int) uint32 { return binary.LittleEndian.Uint32(data[at:]) }

// anyVersion shows a little-endian ELF file as having the standard version.
// Cubins keep the CUDA release in that field, which debug/elf refuses.
type anyVersion struct{ io.ReaderAt }

func (r anyVersion) ReadAt(p []byte, offset int64) (int, error) {
	const versionOffset = 20
	n, err := r.ReaderAt.ReadAt(p, offset)
	for i, b := range [4]byte{byte(elf.EV_CURRENT)} {
		if at := versionOffset + int64(i) - offset; 0 <= at && at < int64(n) {
			p[at] = b
		}
	}
	return n, err
}
