package link

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/builtins"
)

// A symbol is a local one of an object, or what all objects together say of a global name.
type symbol struct {
	name       string
	binding    elf.SymBind
	kind       elf.SymType
	visibility elf.SymVis
	// object has the definition, or else the first reference.
	object *object
	place  place
	in     *section
	// value is an offset in that section, an absolute value, or the alignment of a common symbol.
	value, size uint64

	// slot is its entry in the global offset table, and dynamicIndex that among the dynamic symbols. Both count from 1.
	slot, dynamicIndex int
	isReported         bool
}

// A place says where a symbol's value comes from.
type place uint8

const (
	undefined place = iota
	// dropped is that of a local symbol whose section is no part of the result.
	dropped
	common
	absolute
	inSection
)

func (s *symbol) isLocal() bool {
	return s.binding == elf.STB_LOCAL || s.visibility == elf.STV_HIDDEN || s.visibility == elf.STV_INTERNAL
}

// isImported reports a symbol that the loader must find. One that is defined here is never looked for elsewhere.
func (s *symbol) isImported() bool { return s.place == undefined && s.visibility == elf.STV_DEFAULT }

// address is known after the layout.
func (s *symbol) address(addend int64) uint64 {
	switch {
	case s.place != inSection:
		return s.value + uint64(addend)
	case s.kind == elf.STT_SECTION: // only the addend tells which of some merged strings is meant
		return s.in.address(s.value + uint64(addend))
	}
	return s.in.address(s.value) + uint64(addend)
}

func (s *symbol) String() string {
	if s.name == "" && s.in != nil {
		return s.in.Name
	}
	return builtins.SourceName(s.name)
}

func (l *linker) readSymbols(o *object, table []elf.Symbol) error {
	o.symbols = make([]*symbol, len(table))
	own := make([]symbol, len(table))
	for i, entry := range table {
		s := &own[i]
		*s = symbol{
			name: entry.Name, binding: elf.ST_BIND(entry.Info), kind: elf.ST_TYPE(entry.Info), visibility: elf.ST_VISIBILITY(entry.Other),
			object: o, value: entry.Value, size: entry.Size,
		}
		isLocal := s.binding == elf.STB_LOCAL
		switch index := entry.Section; {
		case s.binding > elf.STB_WEAK, s.kind > elf.STT_FILE, entry.Other != byte(s.visibility), !isLocal && strings.Contains(s.name, "@"):
			return o.unsupported("a symbol %s of a rare kind, or with a version", s)
		case index == elf.SHN_ABS:
			s.place = absolute
		case index == elf.SHN_COMMON && !isLocal && s.value <= largestAlignment && s.value&(s.value-1) == 0 && s.size <= largestSection:
			s.place = common
		case int(index) >= len(o.sections) || index >= elf.SHN_LORESERVE:
			return o.unsupported("a symbol %s in the special section %#x", s, uint16(index))
		case o.sections[index] != nil:
			s.place, s.in = inSection, o.sections[index]
		case isLocal:
			s.place = dropped
		default:
			s.value, s.size = 0, 0
		}
		o.symbols[i] = s
		if !isLocal {
			o.symbols[i] = l.resolve(s)
		}
	}
	return nil
}

// strength orders what objects may say of one name. Among equals the first counts.
func (s *symbol) strength() int {
	switch isWeak := s.binding == elf.STB_WEAK; {
	case s.place == undefined && isWeak:
		return 0
	case s.place == undefined:
		return 1
	case s.place == common:
		return 3
	case isWeak:
		return 2
	}
	return strongest
}

const strongest = 4

// resolve returns the one symbol for a global name, with what another mention adds to it.
func (l *linker) resolve(s *symbol) *symbol {
	known := l.byName[s.name]
	if known == nil {
		l.byName[s.name], l.globals = s, append(l.globals, s)
		return s
	}
	// The narrowest holds, and that has the lowest number but for the default's 0.
	visibility := cmp.Or(min(known.visibility, s.visibility), known.visibility, s.visibility)
	switch {
	case s.strength() > known.strength():
		*known = *s
	case s.place == common && known.place == common:
		known.value, known.size = max(known.value, s.value), max(known.size, s.size)
	case s.place == absolute && known.place == absolute && s.value == known.value:
	case s.strength() == strongest:
		l.faults = append(l.faults, fmt.Errorf("duplicate symbol %s, defined by both %s and %s", s, known.object.name, s.object.name))
	}
	known.visibility = visibility
	return known
}

// allocateCommons gives each tentative definition zeroed memory, before that of all sections.
func (l *linker) allocateCommons() {
	var commons []*section
	for _, s := range l.globals {
		if s.place == common {
			s.in = &section{object: s.object, SectionHeader: elf.SectionHeader{
				Name: ".bss", Type: elf.SHT_NOBITS, Flags: elf.SHF_ALLOC | elf.SHF_WRITE, Addralign: max(s.value, 1), Size: s.size,
			}}
			s.place, s.value, commons = inSection, 0, append(commons, s.in)
		}
	}
	l.sections = append(commons, l.sections...)
}

// defineBounds defines the symbols by which code finds the ends of a section, where some object names them.
func (l *linker) defineBounds() {
	define := func(name string, out *output, offset uint64, visibility elf.SymVis) {
		if s := l.byName[name]; s != nil && s.place == undefined {
			l.resolve(&symbol{name: name, binding: elf.STB_GLOBAL, visibility: visibility, object: s.object, place: inSection, in: &section{out: out}, value: offset})
		}
	}
	for _, out := range l.outputs {
		switch {
		case out.name == initArray, out.name == finiArray:
			define("__"+out.name[1:]+"_start", out, 0, elf.STV_HIDDEN)
			define("__"+out.name[1:]+"_end", out, out.Size, elf.STV_HIDDEN)
		case !strings.Contains(out.name, "."):
			define("__start_"+out.name, out, 0, elf.STV_PROTECTED)
			define("__stop_"+out.name, out, out.Size, elf.STV_PROTECTED)
		}
	}
}

// checkSpecialNames finds the other symbols that a linker defines, or that it points to if an object does.
func (l *linker) checkSpecialNames() error {
	defined := []string{
		"_DYNAMIC", "_GLOBAL_OFFSET_TABLE_", "__ehdr_start", "__executable_start", "__dso_handle", "__bss_start", "end", "_end", "etext", "_etext", "edata", "_edata",
		"__preinit_array_start", "__preinit_array_end", "__init_array_start", "__init_array_end", "__fini_array_start", "__fini_array_end",
	}
	heeded := []string{"_start", "_init", "_fini"}
	for _, name := range slices.Concat(defined, heeded) {
		if s := l.byName[name]; s != nil && (s.place != undefined) == slices.Contains(heeded, name) {
			return s.object.unsupported("the symbol %s", name)
		}
	}
	return nil
}
