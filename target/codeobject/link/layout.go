package link

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
)

// An output is a section of the result.
type output struct {
	elf.Section64
	name  string
	rank  rank
	index int
	// linked is the section that its header names.
	linked *output
	// Its contents are those of its members, or else data.
	members []*section
	data    []byte
}

// A rank is a place in the file. Sections of one rank are in the order of the inputs.
type rank uint8

const (
	notes rank = iota
	loaderTables
	constants
	code
	// relocatedConstants are written only by the loader.
	relocatedConstants
	variables
	zeroed
	unloaded
)

// load returns the first rank of the segment that has this one.
func (r rank) load() rank {
	switch r {
	case loaderTables, constants:
		return notes
	case zeroed:
		return variables
	}
	return r
}

const (
	initArray, finiArray, relocatedData = ".init_array", ".fini_array", ".data.rel.ro"

	pageSize = 0x1000
	// The sizes of ELF's records.
	fileHeaderSize, segmentHeaderSize, sectionHeaderSize = 64, 56, 64
	symbolSize, relocationSize, tagSize, addressSize     = 24, 24, 16, 8
)

func (s *section) outputName() string {
	for _, name := range [...]string{".text", ".rodata", relocatedData, ".data", ".bss", initArray, finiArray} {
		if isWithin(s.Name, name) {
			return name
		}
	}
	return s.Name
}

func (s *section) rank() rank {
	switch name := s.outputName(); {
	case !s.isLoaded():
		return unloaded
	case s.Type == elf.SHT_NOTE:
		return notes
	case s.Flags&elf.SHF_EXECINSTR != 0:
		return code
	case s.Flags&elf.SHF_WRITE == 0:
		return constants
	case s.Type == elf.SHT_NOBITS:
		return zeroed
	case name == initArray, name == finiArray, name == relocatedData:
		return relocatedConstants
	}
	return variables
}

// priority orders the parts of an array of constructors or destructors. Those with none come last.
func (s *section) priority() int {
	if n, err := strconv.Atoi(s.Name[strings.LastIndex(s.Name, ".")+1:]); err == nil {
		return n
	}
	return 1 << 16
}

func alignUp(n, alignment uint64) uint64 { return (n + alignment - 1) &^ (alignment - 1) }

// gather gives each section of an input its place in one of the result.
func (l *linker) gather() error {
	byName := map[string]*output{}
	for _, s := range l.sections {
		name := s.outputName()
		if byName[name] == nil {
			flags := s.Flags & (elf.SHF_ALLOC | elf.SHF_WRITE | elf.SHF_EXECINSTR)
			byName[name] = l.addOutput(name, s.rank(), elf.Section64{Type: uint32(s.Type), Flags: uint64(flags)})
		}
		s.out = byName[name]
		if s.rank() != s.out.rank || uint32(s.Type) != s.out.Type {
			return s.object.unsupported("a section %q that is unlike the others of %s", s.Name, name)
		}
		s.out.members, s.out.Addralign = append(s.out.members, s), max(s.out.Addralign, s.Addralign)
	}
	for _, out := range l.outputs {
		if out.name == initArray || out.name == finiArray {
			slices.SortStableFunc(out.members, func(a, b *section) int { return cmp.Compare(a.priority(), b.priority()) })
		}
		if first := out.members[0]; first.Flags&elf.SHF_LINK_ORDER != 0 && first.object.sections[first.Link] != nil {
			out.Flags, out.linked = out.Flags|uint64(elf.SHF_LINK_ORDER), first.object.sections[first.Link].out
		}
		if !slices.ContainsFunc(out.members, func(s *section) bool { return !s.isMergeable() }) {
			out.mergeStrings()
			continue
		}
		for _, s := range out.members {
			s.offset = alignUp(out.Size, s.Addralign)
			out.Size = s.offset + s.Size
		}
	}
	return nil
}

func (l *linker) addOutput(name string, r rank, header elf.Section64) *output {
	out := &output{Section64: header, name: name, rank: r}
	l.outputs = append(l.outputs, out)
	return out
}

// A piece is a string, by its offsets in an input's section and in the result's.
type piece struct{ from, to uint64 }

// isMergeable reports the names for debuggers and the like, which every object repeats. Few strings are loaded.
func (s *section) isMergeable() bool {
	const text = elf.SHF_MERGE | elf.SHF_STRINGS
	return !s.isLoaded() && s.Flags&text == text && s.Entsize == 1 && s.Addralign == 1 && s.relocations == nil && bytes.HasSuffix(s.data, []byte{0})
}

func (out *output) mergeStrings() {
	var merged stringTable
	for _, s := range out.members {
		from := uint64(0)
		for text := range strings.SplitSeq(string(s.data[:len(s.data)-1]), "\x00") {
			s.pieces = append(s.pieces, piece{from, uint64(merged.add(text))})
			from += uint64(len(text)) + 1
		}
	}
	out.Flags, out.Entsize, out.members = out.Flags|uint64(elf.SHF_MERGE|elf.SHF_STRINGS), 1, nil
	out.hold(merged.data)
}

func (out *output) hold(data []byte) { out.data, out.Size = data, uint64(len(data)) }

// address returns where an offset ends up. A section that is not loaded starts at 0.
func (s *section) address(offset uint64) uint64 {
	if s.pieces == nil {
		return s.out.Addr + s.offset + offset
	}
	i, isStart := slices.BinarySearchFunc(s.pieces, offset, func(p piece, offset uint64) int { return cmp.Compare(p.from, offset) })
	if !isStart {
		i--
	}
	return s.pieces[i].to + offset - s.pieces[i].from
}

// A segment is an entry of the program header.
type segment struct {
	elf.Prog64
	members []*output
}

// addSegments lists those that the sections need, which must be in their order.
func (l *linker) addSegments() (loads []*segment) {
	add := func(kind elf.ProgType, flags elf.ProgFlag, alignment uint64, members ...*output) *segment {
		s := &segment{elf.Prog64{Type: uint32(kind), Flags: uint32(flags), Align: alignment}, members}
		l.segments = append(l.segments, s)
		return s
	}
	add(elf.PT_PHDR, elf.PF_R, addressSize)
	var protected []*output
	for i, out := range l.outputs {
		if out.rank == unloaded {
			break
		}
		if i == 0 || out.rank.load() != l.outputs[i-1].rank.load() {
			flags := elf.PF_R
			if out.rank == code {
				flags |= elf.PF_X
			} else if out.rank > code {
				flags |= elf.PF_W
			}
			loads = append(loads, add(elf.PT_LOAD, flags, pageSize))
		}
		load := loads[len(loads)-1]
		load.members, load.Align = append(load.members, out), max(load.Align, out.Addralign)
		if out.rank == relocatedConstants {
			protected = load.members
		}
	}
	add(elf.PT_DYNAMIC, elf.PF_R|elf.PF_W, addressSize, l.dynamic)
	add(elf.PT_GNU_RELRO, elf.PF_R, 1, protected...)
	add(elf.PT_GNU_STACK, elf.PF_R|elf.PF_W, 0)
	for i, out := range l.outputs {
		switch last := l.segments[len(l.segments)-1]; {
		case out.rank != notes:
		case i > 0 && last.Align == out.Addralign:
			last.members = append(last.members, out)
		default:
			add(elf.PT_NOTE, elf.PF_R, out.Addralign, out)
		}
	}
	return loads
}

// layOut gives sections and segments their addresses and offsets, and returns the size of the file.
func (l *linker) layOut() uint64 {
	loads := l.addSegments()
	offset := uint64(fileHeaderSize + segmentHeaderSize*len(l.segments))
	address := offset
	for i, load := range loads {
		// A segment has pages of its own in memory, and shares one with the last in the file.
		if first := load.members[0]; i > 0 {
			address = alignUp(alignUp(address, pageSize)+address%pageSize, first.Addralign)
			offset += (address - offset) & (load.Align - 1)
		}
		shift := address - offset
		for _, out := range load.members {
			out.Addr = alignUp(address, out.Addralign)
			address, out.Off = out.Addr+out.Size, offset
			if out.isStored() {
				out.Off, offset = out.Addr-shift, address-shift
			}
		}
	}
	l.padding.Size = -l.padding.Addr % pageSize
	for _, out := range l.outputs {
		if out.rank == unloaded {
			out.Off = alignUp(offset, out.Addralign)
			offset = out.Off + out.Size
		}
	}

	for _, s := range l.segments {
		for i, out := range s.members {
			if i == 0 && s != loads[0] { // that one starts with the headers
				s.Off, s.Vaddr = out.Off, out.Addr
			}
			s.Memsz = out.Addr + out.Size - s.Vaddr
			if out.isStored() {
				s.Filesz = s.Memsz
			}
		}
	}
	own, size := l.segments[0], uint64(segmentHeaderSize*len(l.segments))
	own.Off, own.Vaddr, own.Filesz, own.Memsz = fileHeaderSize, fileHeaderSize, size, size
	l.segments = slices.DeleteFunc(l.segments, func(s *segment) bool { return s.Type == uint32(elf.PT_LOAD) && s.Memsz == 0 })
	// ROCm is given no length, and takes the table of sections for the end.
	return alignUp(offset, addressSize) + l.sectionTableSize()
}

func (out *output) isStored() bool { return out.Type != uint32(elf.SHT_NOBITS) }

func (l *linker) sectionTableSize() uint64 { return uint64(sectionHeaderSize * (1 + len(l.outputs))) }

func (l *linker) writeHeaders(image []byte) {
	header := l.objects[0].header
	header.Type, header.Entry, header.Ehsize = uint16(elf.ET_DYN), 0, fileHeaderSize
	header.Phoff, header.Phentsize, header.Phnum = fileHeaderSize, segmentHeaderSize, uint16(len(l.segments))
	header.Shoff, header.Shentsize, header.Shnum = uint64(len(image))-l.sectionTableSize(), sectionHeaderSize, uint16(1+len(l.outputs))
	header.Shstrndx = uint16(l.sectionNames.index)
	put(image, &header)
	for i, s := range l.segments {
		s.Paddr = s.Vaddr
		put(image[fileHeaderSize+segmentHeaderSize*i:], &s.Prog64)
	}
	for _, out := range l.outputs {
		if out.linked != nil {
			out.Link = uint32(out.linked.index)
		}
		put(image[header.Shoff+uint64(sectionHeaderSize*out.index):], &out.Section64)
	}
}

// put writes records of a fixed size, for which the layout has made room.
func put[T any](to []byte, records T) {
	if _, err := binary.Encode(to, order, records); err != nil {
		panic(err)
	}
}

func (l *linker) writeSections(image []byte) error {
	for _, out := range l.outputs {
		copy(image[out.Off:], out.data)
		for _, s := range out.members {
			if out.isStored() {
				contents := image[out.Off+s.offset:][:s.Size]
				copy(contents, s.data)
				if err := l.relocate(s, contents); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
