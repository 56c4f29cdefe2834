package link

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"
)

// An object is an input, with its sections and symbols by their indexes.
type object struct {
	name   string
	header elf.Header64
	// sections has nil for one that is no part of the result.
	sections []*section
	symbols  []*symbol
	// frames is not among them, as the result has only some of its records.
	frames *section
}

// A section is one of an input.
type section struct {
	elf.SectionHeader
	object      *object
	data        []byte
	relocations []relocation

	out    *output
	offset uint64
	// pieces take the place of offset in a section whose strings were merged.
	pieces []piece
}

func (s *section) isLoaded() bool { return s.Flags&elf.SHF_ALLOC != 0 }

const (
	// excluded marks a section that only a linker reads.
	excluded    elf.SectionFlag = 1 << 31
	retained    elf.SectionFlag = 1 << 21
	comdatGroup                 = 1

	// The limits keep a damaged header from overflowing an address or filling memory.
	largestAlignment, largestSection = 1 << 16, 1 << 40
)

var order = binary.LittleEndian

func (l *linker) read(input Input) error {
	o := &object{name: input.Name}
	file, err := elf.NewFile(bytes.NewReader(input.Data))
	if err != nil {
		return o.unsupported("a damaged header: %v", err)
	}
	if file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB || file.Machine != elf.EM_AMDGPU || file.Type != elf.ET_REL {
		return o.unsupported("the header of another kind of file")
	}
	_, _ = binary.Decode(input.Data, order, &o.header)
	l.objects = append(l.objects, o)
	if first := l.objects[0]; o.header.Ident != first.header.Ident || o.header.Flags != first.header.Flags {
		return o.unsupported("another processor, features or version than %s", first.name)
	}
	symbols, err := file.Symbols()
	if err != nil {
		return o.unsupported("a damaged table of symbols: %v", err)
	}
	symbols = slices.Insert(symbols, 0, elf.Symbol{Section: elf.SHN_ABS})

	all := make([]*section, len(file.Sections))
	for i, s := range file.Sections {
		all[i] = &section{SectionHeader: s.SectionHeader, object: o}
		if err := all[i].load(s, input.Data); err != nil {
			return err
		}
	}
	if err := l.chooseSections(o, all, symbols); err != nil {
		return err
	}
	if err := l.readSymbols(o, symbols); err != nil {
		return err
	}
	for _, table := range all {
		if table.Type == elf.SHT_RELA { //nolint:misspell // ELF's name
			if err := o.readRelocations(table, all); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *section) load(stored *elf.Section, file []byte) (err error) {
	s.Addralign = max(s.Addralign, 1)
	switch size := uint64(len(file)); {
	case s.Addralign > largestAlignment || s.Addralign&(s.Addralign-1) != 0 || s.Size > largestSection:
		return s.object.unsupported("a section %q of %d bytes that is aligned to %d", s.Name, s.Size, s.Addralign)
	case s.Type == elf.SHT_NOBITS || s.Type == elf.SHT_NULL:
		return nil
	case s.Offset > size || s.FileSize > size-s.Offset:
		return s.object.unsupported("a section %q that runs past its end", s.Name)
	case s.Flags&elf.SHF_COMPRESSED == 0:
		s.data = file[s.Offset:][:s.FileSize]
	default:
		s.data, err = stored.Data()
	}
	if err != nil || s.Size != uint64(len(s.data)) {
		return s.object.unsupported("a section %q that cannot be decompressed", s.Name)
	}
	return nil
}

// chooseSections keeps those with code, data and debug information, and of a COMDAT group only the first copy.
func (l *linker) chooseSections(o *object, all []*section, symbols []elf.Symbol) error {
	o.sections = make([]*section, len(all))
	for i, s := range all {
		switch {
		case s.Flags&excluded != 0, s.Name == ".note.GNU-stack" && s.Flags == 0:
		case slices.Contains([]elf.SectionType{elf.SHT_NULL, elf.SHT_SYMTAB, elf.SHT_STRTAB, elf.SHT_RELA, elf.SHT_GROUP}, s.Type) && !s.isLoaded(): //nolint:misspell // ELF's name
		case s.Name == framesName && s.Type == elf.SHT_PROGBITS && s.Flags == elf.SHF_ALLOC && o.frames == nil:
			o.frames = s
		case !s.isOrdinary():
			return o.unsupported("a section %q of type %v with flags %#x", s.Name, s.Type, uint32(s.Flags))
		default:
			o.sections[i] = s
		}
	}
	for _, group := range all {
		if group.Type != elf.SHT_GROUP {
			continue
		}
		words := make([]uint32, len(group.data)/4)
		_, _ = binary.Decode(group.data, order, words)
		if len(words) == 0 || words[0] > comdatGroup || int(slices.Max(words)) >= len(all) || int(group.Info) >= len(symbols) || symbols[group.Info].Name == "" {
			return o.unsupported("a damaged group of sections")
		}
		if signature := symbols[group.Info].Name; words[0] == comdatGroup && l.groups[signature] {
			for _, member := range words[1:] {
				o.sections[member] = nil
			}
		} else if words[0] == comdatGroup {
			l.groups[signature] = true
		}
	}
	for i, s := range o.sections {
		// Such a section describes another, and goes if that does.
		if s != nil && s.Flags&elf.SHF_LINK_ORDER != 0 && (int(s.Link) >= len(all) || o.sections[s.Link] == nil) {
			o.sections[i] = nil
		} else if s != nil {
			l.sections = append(l.sections, s)
		}
	}
	return nil
}

// isOrdinary reports a section that a linker only places and relocates.
func (s *section) isOrdinary() bool {
	const (
		harmless           = elf.SHF_MERGE | elf.SHF_STRINGS | elf.SHF_GROUP | retained
		constant, writable = elf.SHF_ALLOC, elf.SHF_ALLOC | elf.SHF_WRITE
	)
	// A linker rewrites or sorts these, or makes its own.
	for _, name := range [...]string{
		framesName, ".eh_frame_hdr", ".ctors", ".dtors", ".init", ".fini", ".interp", ".got", ".plt", ".gnu", ".note.gnu", ".note.GNU-stack", ".bss.rel.ro",
		".dynamic", ".dynsym", ".dynstr", ".hash", ".rela", ".relro_padding", ".symtab", ".strtab", ".shstrtab", //nolint:misspell // ELF's name
	} {
		if isWithin(s.Name, name) {
			return false
		}
	}
	switch flags := s.Flags &^ harmless; s.Type {
	case elf.SHT_PROGBITS:
		isArray := isWithin(s.Name, initArray) || isWithin(s.Name, finiArray)
		return !isArray && (flags == constant || flags == writable || flags == constant|elf.SHF_EXECINSTR || flags&^(elf.SHF_LINK_ORDER|elf.SHF_COMPRESSED) == 0)
	case elf.SHT_NOTE:
		return flags == constant || flags == 0
	case elf.SHT_NOBITS:
		return flags == writable
	case elf.SHT_INIT_ARRAY:
		return flags == writable && isWithin(s.Name, initArray)
	case elf.SHT_FINI_ARRAY:
		return flags == writable && isWithin(s.Name, finiArray)
	}
	return false
}

// isWithin reports a name that is another, or that and then more after a dot.
func isWithin(name, outer string) bool {
	rest, ok := strings.CutPrefix(name, outer)
	return ok && (rest == "" || rest[0] == '.')
}
