package codeobject

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"iter"
	"slices"
)

// An atom is a function, a kernel's code or a variable: a section from one symbol to the next.
type atom struct {
	object *Object
	symbol elf.Symbol
	// uses are those that it has relocations for.
	uses []*atom
	// named are the functions among those, by the place of the relocation.
	named            map[uint64]*atom
	isCode, isKernel bool
	// isStored is set for a function whose address may be in memory.
	isStored bool
	usage
	// recordedFrame is a bound on its stack, if the object states one.
	recordedFrame *int
}

func (a *atom) isFunction() bool { return a.isCode && !a.isKernel }

// A graph has the atoms of a link.
type graph struct {
	// sections has those of each object, by section and then by address.
	sections map[*Object][][]*atom
	// globals are the definitions that a linker takes.
	globals map[string]*atom
}

func newGraph(objects []*Object) *graph {
	g := &graph{map[*Object][][]*atom{}, map[string]*atom{}}
	isStrong := map[string]bool{}
	for _, o := range objects {
		g.sections[o] = o.atoms()
		g.readStatedStacks(o)
		for _, s := range o.symbols {
			a, binding := g.at(o, s.Section, s.Value), elf.ST_BIND(s.Info)
			if a != nil && binding != elf.STB_LOCAL && (g.globals[s.Name] == nil || binding == elf.STB_GLOBAL && !isStrong[s.Name]) {
				g.globals[s.Name], isStrong[s.Name] = a, binding == elf.STB_GLOBAL
			}
		}
	}
	for _, o := range objects {
		for _, s := range o.file.Sections {
			if s.Type == elf.SHT_RELA && int(s.Info) < len(o.file.Sections) { //nolint:misspell // ELF's name
				g.addRelocations(o, elf.SectionIndex(s.Info), s)
			}
		}
	}
	return g
}

func (o *Object) atoms() [][]*atom {
	isKernel := map[string]bool{}
	for _, k := range o.kernels {
		isKernel[k.name] = true
	}
	sections := make([][]*atom, len(o.file.Sections))
	for _, s := range o.symbols {
		kind := elf.ST_TYPE(s.Info)
		isLabel := kind == elf.STT_NOTYPE && elf.ST_BIND(s.Info) == elf.STB_LOCAL && !isKernel[s.Name]
		if int(s.Section) < len(sections) && o.file.Sections[s.Section].Flags&elf.SHF_ALLOC != 0 && !isLabel {
			isCode := o.file.Sections[s.Section].Flags&elf.SHF_EXECINSTR != 0
			sections[s.Section] = append(sections[s.Section], &atom{object: o, symbol: s, named: map[uint64]*atom{}, isCode: isCode, isKernel: isKernel[s.Name]})
		}
	}
	// Of the symbols at one address, a kernel says most, and a section's own least.
	rank := func(a *atom) int {
		switch {
		case a.isKernel:
			return 0
		case a.symbol.Name != "":
			return 1
		}
		return 2
	}
	for i, atoms := range sections {
		slices.SortStableFunc(atoms, func(a, b *atom) int { return cmp.Or(cmp.Compare(a.symbol.Value, b.symbol.Value), rank(a)-rank(b)) })
		sections[i] = slices.CompactFunc(atoms, func(a, b *atom) bool { return a.symbol.Value == b.symbol.Value })
	}
	return sections
}

// at returns the atom that holds an address, or nil.
func (g *graph) at(o *Object, section elf.SectionIndex, address uint64) *atom {
	if int(section) >= len(g.sections[o]) || g.sections[o][section] == nil {
		return nil
	}
	atoms := g.sections[o][section]
	i, exact := slices.BinarySearchFunc(atoms, address, func(a *atom, address uint64) int { return cmp.Compare(a.symbol.Value, address) })
	if !exact {
		i = max(0, i-1)
	}
	return atoms[i]
}

// atomsOf yields those of some objects, in their order.
func (g *graph) atomsOf(objects ...*Object) iter.Seq[*atom] {
	return func(yield func(*atom) bool) {
		for _, o := range objects {
			for _, a := range slices.Concat(g.sections[o]...) {
				if !yield(a) {
					return
				}
			}
		}
	}
}

// Some types of relocation. Each high half comes with a low one.
const (
	absoluteHigh, relative64, tableHigh, relativeLow, relativeHigh = 2, 5, 9, 10, 11
	// pastGetPC is how far a relative address lies after the place that it counts from, at least.
	pastGetPC = 4
)

func (g *graph) addRelocations(o *Object, section elf.SectionIndex, table *elf.Section) {
	data, _ := table.Data() // a damaged table is left to the linker
	list := make([]elf.Rela64, len(data)/binary.Size(elf.Rela64{}))
	_, _ = binary.Decode(data, binary.LittleEndian, list)
	for _, r := range list {
		kind, index := elf.R_TYPE64(r.Info), int(elf.R_SYM64(r.Info))-1
		if kind == absoluteHigh || kind == tableHigh || kind == relativeHigh || index < 0 || index >= len(o.symbols) {
			continue
		}
		s := o.symbols[index]
		if elf.ST_TYPE(s.Info) == elf.STT_SECTION {
			if kind == relativeLow || kind == relative64 {
				r.Addend -= pastGetPC
			}
			s.Value += uint64(max(0, r.Addend))
		}
		from, to := g.at(o, section, r.Off), g.at(o, s.Section, s.Value)
		// An entry of this section is a function's address, and then its frame's size.
		if sizes := o.contents(section); o.file.Sections[section].Name == ".stack_sizes" && to != nil && r.Off < uint64(max(8, len(sizes))-8) {
			size, _ := binary.Uvarint(sizes[r.Off+8:])
			to.recordedFrame = new(int(uint32(size)))
		}
		if elf.ST_BIND(s.Info) != elf.STB_LOCAL {
			to = g.globals[s.Name]
		}
		if from != nil && to != nil {
			from.uses = append(from.uses, to)
			if to.isFunction() {
				from.named[r.Off] = to
				to.isStored = to.isStored || !from.isCode && o.file.Sections[section].Name != ".eh_frame"
			}
		}
	}
}

// reach returns the functions that an atom leads to. Code names a kernel only to launch it.
func reach(root *atom) []*atom {
	found, seen := []*atom{root}, map[*atom]bool{root: true}
	for i := 0; i < len(found); i++ {
		for _, a := range found[i].uses {
			if !seen[a] && !a.isKernel {
				found, seen[a] = append(found, a), true
			}
		}
	}
	return slices.DeleteFunc(found, func(a *atom) bool { return !a.isFunction() })
}
