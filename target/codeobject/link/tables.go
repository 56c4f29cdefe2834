package link

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// tables are what the linker adds to the sections of its inputs.
type tables struct {
	// slots are the entries of the global offset table.
	slots  []*symbol
	fixups []fixup
	// dynamicSymbols are all that a loader sees. The others are for tools.
	dynamicSymbols, allSymbols symbolTable

	gnuHash, hash, fixupTable, dynamic, got, padding, sectionNames *output
}

// A stringTable has each string once.
type stringTable struct {
	data    []byte
	offsets map[string]uint32
}

func (t *stringTable) add(text string) uint32 {
	if t.offsets == nil {
		t.offsets = map[string]uint32{}
	}
	offset, has := t.offsets[text]
	if !has {
		offset = uint32(len(t.data))
		t.offsets[text], t.data = offset, append(append(t.data, text...), 0)
	}
	return offset
}

// A symbolTable lacks the null symbol that its section starts with.
type symbolTable struct {
	symbols []*symbol
	names   stringTable
	out     *output
}

// addTables adds the linker's own sections, each with its size, and puts all in their order.
func (l *linker) addTables() {
	add := func(name string, r rank, kind elf.SectionType, alignment, entrySize uint64, entries int) *output {
		header := elf.Section64{Type: uint32(kind), Addralign: alignment, Entsize: entrySize, Size: entrySize * uint64(entries)}
		switch r {
		case loaderTables:
			header.Flags = uint64(elf.SHF_ALLOC)
		case relocatedConstants:
			header.Flags = uint64(elf.SHF_ALLOC | elf.SHF_WRITE)
		}
		return l.addOutput(name, r, header)
	}
	addNames := func(t *symbolTable, name string) {
		t.names.add("")
		for _, s := range t.symbols {
			t.names.add(s.name)
		}
		t.out.linked = add(name, t.out.rank, elf.SHT_STRTAB, 1, 0, 0)
		t.out.linked.hold(t.names.data)
	}

	seen := &l.dynamicSymbols
	seen.symbols = slices.DeleteFunc(slices.Clone(l.globals), (*symbol).isLocal)
	seen.out = add(".dynsym", loaderTables, elf.SHT_DYNSYM, addressSize, symbolSize, 1+len(seen.symbols))
	l.gnuHash = add(".gnu.hash", loaderTables, elf.SHT_GNU_HASH, addressSize, 0, 0)
	l.hash = add(".hash", loaderTables, elf.SHT_HASH, 4, 4, 0)
	addNames(seen, ".dynstr")
	seen.out.Info, l.gnuHash.linked, l.hash.linked = 1, seen.out, seen.out
	l.gnuHash.hold(sortAndHash(seen.symbols))
	l.hash.hold(systemVHash(seen.symbols))
	for i, s := range seen.symbols {
		s.dynamicIndex = 1 + i
	}

	got := &section{}
	for i, s := range l.slots {
		if s.movesAtLoad() {
			l.fixups = append(l.fixups, fixup{in: got, offset: uint64(addressSize * i), symbol: s})
		}
	}
	if l.fixups != nil {
		l.fixupTable = add(".rela.dyn", loaderTables, elf.SHT_RELA, addressSize, relocationSize, len(l.fixups)) //nolint:misspell // ELF's name
		l.fixupTable.linked = seen.out
	}
	l.dynamic = add(".dynamic", relocatedConstants, elf.SHT_DYNAMIC, addressSize, tagSize, len(l.tags()))
	l.dynamic.linked = seen.out.linked
	if l.slots != nil {
		l.got = add(".got", relocatedConstants, elf.SHT_PROGBITS, addressSize, 0, 0)
		l.got.Size, got.out = uint64(addressSize*len(l.slots)), l.got
	}
	l.padding = add(".relro_padding", relocatedConstants, elf.SHT_NOBITS, 1, 0, 0)

	all, locals := &l.allSymbols, l.localSymbols()
	all.symbols = slices.Concat(locals, seen.symbols)
	all.out = add(".symtab", unloaded, elf.SHT_SYMTAB, addressSize, symbolSize, 1+len(all.symbols))
	all.out.Info = uint32(1 + len(locals))
	l.sectionNames = add(".shstrtab", unloaded, elf.SHT_STRTAB, 1, 0, 0)
	addNames(all, ".strtab") // ROCm takes the last table of strings for that of the symbols

	slices.SortStableFunc(l.outputs, func(a, b *output) int { return cmp.Compare(a.rank, b.rank) })
	var names stringTable
	names.add("")
	for i, out := range l.outputs {
		out.index, out.Name = 1+i, names.add(out.name)
	}
	l.sectionNames.hold(names.data)
}

// localSymbols returns those of each object in turn, with the hidden ones that it defines.
func (l *linker) localSymbols() (list []*symbol) {
	for _, o := range l.objects {
		for _, s := range o.symbols[1:] {
			// The assembler keeps the label of a literal only for a linker that merges them.
			isLiteral := strings.HasPrefix(s.name, ".L") && s.in != nil && s.in.Flags&elf.SHF_MERGE != 0
			if s.isLocal() && s.object == o && s.place != dropped && s.kind != elf.STT_SECTION && !isLiteral {
				list = append(list, s)
			}
		}
	}
	return list
}

// sortAndHash returns GNU's hash table. That needs the symbols in the order of its buckets, after those that are undefined.
func sortAndHash(symbols []*symbol) []byte {
	const filterBitsForEach, filterShift = 12, 26
	hashes := map[*symbol]uint32{}
	for _, s := range symbols {
		if s.place != undefined {
			hash := uint32(5381)
			for _, c := range []byte(s.name) {
				hash = hash*33 + uint32(c)
			}
			hashes[s] = hash
		}
	}
	filter, buckets := make([]uint64, 1<<bits.Len(uint(len(hashes)*filterBitsForEach/64))), make([]uint32, max(len(hashes)/4, 1))
	bucket := func(s *symbol) int {
		if s.place == undefined {
			return -1
		}
		return int(hashes[s] % uint32(len(buckets)))
	}
	slices.SortStableFunc(symbols, func(a, b *symbol) int { return bucket(a) - bucket(b) })

	first := len(symbols) - len(hashes)
	var chains []uint32
	for i := first; i < len(symbols); i++ {
		hash, own := hashes[symbols[i]], bucket(symbols[i])
		filter[int(hash/64)%len(filter)] |= 1<<(hash%64) | 1<<(hash>>filterShift%64)
		buckets[own] = cmp.Or(buckets[own], uint32(1+i))
		// The lowest bit ends a chain.
		hash &^= 1
		if i+1 == len(symbols) || bucket(symbols[i+1]) != own {
			hash |= 1
		}
		chains = append(chains, hash)
	}
	data, _ := binary.Append(nil, order, []uint32{uint32(len(buckets)), uint32(1 + first), uint32(len(filter)), filterShift})
	data, _ = binary.Append(data, order, filter)
	data, _ = binary.Append(data, order, append(buckets, chains...))
	return data
}

// systemVHash returns the older table, with as many buckets as symbols.
func systemVHash(symbols []*symbol) []byte {
	count := uint32(1 + len(symbols))
	buckets, chains := make([]uint32, count), make([]uint32, count)
	for i, s := range symbols {
		var hash uint32
		for _, c := range []byte(s.name) {
			hash = hash<<4 + uint32(c)
			hash = (hash ^ hash>>24&0xf0) & 0x0fffffff
		}
		chains[1+i], buckets[hash%count] = buckets[hash%count], uint32(1+i)
	}
	data, _ := binary.Append(nil, order, slices.Concat([]uint32{count, count}, buckets, chains))
	return data
}

// tags returns the contents of the dynamic section. Their number is known before the layout.
func (l *linker) tags() (tags []elf.Dyn64) {
	add := func(tag elf.DynTag, value uint64) { tags = append(tags, elf.Dyn64{Tag: int64(tag), Val: value}) }
	add(elf.DT_FLAGS, uint64(elf.DF_SYMBOLIC))
	if table := l.fixupTable; table != nil {
		add(elf.DT_RELA, table.Addr) //nolint:misspell // ELF's name
		add(elf.DT_RELASZ, table.Size)
		add(elf.DT_RELAENT, relocationSize)
		if own := slices.DeleteFunc(slices.Clone(l.fixups), func(f fixup) bool { return f.symbol.isImported() }); len(own) > 0 {
			add(elf.DT_RELACOUNT, uint64(len(own)))
		}
	}
	symbols := l.dynamicSymbols.out
	add(elf.DT_SYMTAB, symbols.Addr)
	add(elf.DT_SYMENT, symbolSize)
	add(elf.DT_STRTAB, symbols.linked.Addr)
	add(elf.DT_STRSZ, symbols.linked.Size)
	add(elf.DT_GNU_HASH, l.gnuHash.Addr)
	add(elf.DT_HASH, l.hash.Addr)
	for _, array := range [...]struct {
		name        string
		start, size elf.DynTag
	}{{initArray, elf.DT_INIT_ARRAY, elf.DT_INIT_ARRAYSZ}, {finiArray, elf.DT_FINI_ARRAY, elf.DT_FINI_ARRAYSZ}} {
		if i := slices.IndexFunc(l.outputs, func(out *output) bool { return out.name == array.name }); i >= 0 {
			add(array.start, l.outputs[i].Addr)
			add(array.size, l.outputs[i].Size)
		}
	}
	add(elf.DT_NULL, 0)
	return tags
}

// writeTables writes those that hold addresses.
func (l *linker) writeTables(image []byte) {
	l.dynamicSymbols.write(image)
	l.allSymbols.write(image)
	put(image[l.dynamic.Off:], l.tags())
	for i, s := range l.slots {
		if !s.movesAtLoad() {
			order.PutUint64(image[l.got.Off+uint64(addressSize*i):], s.address(0))
		}
	}
	if l.fixupTable == nil {
		return
	}
	entries := make([]elf.Rela64, len(l.fixups))
	for i, f := range l.fixups {
		entries[i] = elf.Rela64{Off: f.in.address(f.offset), Info: loadOffset, Addend: int64(f.symbol.address(f.addend))}
		if f.symbol.isImported() {
			entries[i].Info = elf.R_INFO(uint32(f.symbol.dynamicIndex), loadSymbol)
		}
	}
	slices.SortFunc(entries, func(a, b elf.Rela64) int { return cmp.Or(cmp.Compare(a.Info, b.Info), cmp.Compare(a.Off, b.Off)) })
	put(image[l.fixupTable.Off:], entries)
}

func (t *symbolTable) write(image []byte) {
	entries := make([]elf.Sym64, len(t.symbols))
	for i, s := range t.symbols {
		binding, section := s.binding, elf.SHN_UNDEF
		if s.isLocal() {
			binding = elf.STB_LOCAL
		}
		switch s.place {
		case absolute:
			section = elf.SHN_ABS
		case inSection:
			section = elf.SectionIndex(s.in.out.index)
		}
		entries[i] = elf.Sym64{
			Name: t.names.add(s.name), Info: elf.ST_INFO(binding, s.kind), Other: byte(s.visibility), Shndx: uint16(section), Value: s.address(0), Size: s.size,
		}
	}
	put(image[t.out.Off+symbolSize:], entries)
}
