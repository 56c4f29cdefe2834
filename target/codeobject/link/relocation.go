package link

import (
	"debug/elf"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A relocation puts a symbol's address into a section.
type relocation struct {
	*method
	offset uint64
	symbol *symbol
	addend int64
}

// A method is what one type of relocation computes and stores.
type method struct {
	formula formula
	// The value loses shift low bits, and fills size bytes.
	shift, size uint8
}

type formula uint8

const (
	wholeAddress formula = iota + 1
	// distance is from the place of the relocation to the symbol, and slotDistance to the symbol's entry in the global offset table.
	distance
	slotDistance
	// branch is a distance in words, from the next instruction.
	branch
)

// The types that are left to the loader: a symbol's address, and one that is counted from the start of the image.
const loadSymbol, loadOffset = 3, 13

// methods are by the numbers of R_AMDGPU_*.
var methods = [...]method{
	1:          {wholeAddress, 0, 4},  // ABS32_LO
	2:          {wholeAddress, 32, 4}, // ABS32_HI
	loadSymbol: {wholeAddress, 0, 8},  // ABS64
	4:          {distance, 0, 4},      // REL32
	5:          {distance, 0, 8},      // REL64
	6:          {wholeAddress, 0, 4},  // ABS32
	7:          {slotDistance, 0, 4},  // GOTPCREL
	8:          {slotDistance, 0, 4},  // GOTPCREL32_LO
	9:          {slotDistance, 32, 4}, // GOTPCREL32_HI
	10:         {distance, 0, 4},      // REL32_LO
	11:         {distance, 32, 4},     // REL32_HI
	14:         {branch, 0, 2},        // REL16
}

func (o *object) readRelocations(table *section, all []*section) error {
	if int(table.Info) >= len(all) || len(table.data)%relocationSize != 0 {
		return o.unsupported("a damaged section %q", table.Name)
	}
	s := all[table.Info]
	if s != o.sections[table.Info] && s != o.frames {
		return nil
	}
	s.relocations = slices.Grow(s.relocations, len(table.data)/relocationSize)
	for entry := range slices.Chunk(table.data, relocationSize) {
		offset, info, size := order.Uint64(entry), order.Uint64(entry[8:]), uint64(len(s.data))
		switch kind, index := int(elf.R_TYPE64(info)), int(elf.R_SYM64(info)); {
		case kind == 0:
		case kind >= len(methods) || methods[kind].formula == 0:
			return o.unsupported("a relocation of type %d", kind)
		case index >= len(o.symbols) || offset > size || uint64(methods[kind].size) > size-offset:
			return o.unsupported("a damaged section %q", table.Name)
		default:
			s.relocations = append(s.relocations, relocation{&methods[kind], offset, o.symbols[index], int64(order.Uint64(entry[16:]))})
		}
	}
	return nil
}

// A fixup is a pointer that the loader fills in.
type fixup struct {
	in     *section
	offset uint64
	symbol *symbol
	addend int64
}

// scanRelocations finds what needs an entry in the global offset table, and what only the loader can fill in.
func (l *linker) scanRelocations() error {
	for _, s := range l.sections {
		for _, r := range s.relocations {
			if !l.scan(s, r) {
				return s.object.unsupported("a reference from %s to %s that does not suit code which may be loaded anywhere", s.Name, r.symbol)
			}
		}
	}
	return nil
}

// scan reports whether a relocation can be met.
func (l *linker) scan(s *section, r relocation) bool {
	to := r.symbol
	switch {
	case !s.isLoaded():
		return r.formula == wholeAddress
	case to.place == undefined && to.binding != elf.STB_WEAK && (l.NoUndefined || !to.isImported()):
		if !to.isReported {
			l.faults, to.isReported = append(l.faults, fmt.Errorf("%w %s, needed by %s", ErrUndefined, to, s.object.name)), true
		}
		return true
	case to.place == dropped, to.place == inSection && to.in.out.rank == unloaded:
		return false
	case r.formula == slotDistance:
		if to.slot == 0 {
			l.slots = append(l.slots, to)
			to.slot = len(l.slots)
		}
		return true
	case r.formula != wholeAddress:
		return to.place == inSection
	case to.movesAtLoad():
		l.fixups = append(l.fixups, fixup{s, r.offset, to, r.addend})
		return r.size == addressSize && s.Flags&elf.SHF_WRITE != 0
	}
	return true
}

func (s *symbol) movesAtLoad() bool { return s.place == inSection || s.isImported() }

// relocate changes a copy of a section's data.
func (l *linker) relocate(s *section, contents []byte) error {
	for _, r := range s.relocations {
		value, here := r.symbol.address(r.addend), s.address(r.offset)
		switch r.formula {
		case wholeAddress:
			if s.isLoaded() && r.symbol.movesAtLoad() {
				continue
			}
			if r.symbol.place <= dropped {
				value = tombstone(s.Name, r.addend)
			}
		case distance:
			value -= here
		case slotDistance:
			value = l.got.Addr + uint64(addressSize*(r.symbol.slot-1)) + uint64(r.addend) - here
		case branch:
			words := (int64(value-here) - 4) / 4
			if words < math.MinInt16 || words > math.MaxInt16 {
				return fmt.Errorf("%s has a branch to %s, which is too far away; call it through a register", s.object.name, r.symbol)
			}
			value = uint64(words)
		}
		for i := range r.size {
			contents[r.offset+uint64(i)] = byte(value >> (r.shift + 8*i))
		}
	}
	return nil
}

// tombstone is the address by which debug information describes what is no part of the result.
func tombstone(section string, addend int64) uint64 {
	switch {
	case section == ".debug_loc", section == ".debug_ranges": // a pair of zeros would end the list
		return 1
	case section == ".debug_names":
		return math.MaxUint64
	case strings.HasPrefix(section, ".debug"):
		return 0
	}
	return uint64(addend)
}
