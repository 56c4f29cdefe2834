package bitcode

import (
	"slices"

	"github.com/tricc/tricc/target/internal/xslices"
)

// Edits are changes to what a slice keeps.
type Edits struct {
	// Without are attributes to take from functions and calls.
	Without []Attribute `json:"without,omitempty"`
	// InlineSmall marks small functions as always to be inlined, which saves the optimiser time.
	InlineSmall bool `json:"inline_small,omitempty"`
}

// Slice returns a library with only the symbols that are wanted, and all that they use. It also
// returns what later libraries have to define: the rest of the wanted names, and those that the slice uses. Linking the needed parts of the slice gives
// what linking those of the whole library gives, but LLVM spends its time on every symbol, constant, type
// and attribute that a library has, and a device library has thousands.
//
// An error means that the whole has to be used.
func (l *Library) Slice(wanted []string, edits Edits) (sliced []byte, undefined []string, err error) {
	s := &slicer{
		Library: l, Edits: edits,
		signatures: map[uint64]signature{}, attached: map[uint64]bool{}, small: map[uint64]bool{}, forceable: map[uint64]bool{},
	}
	for _, name := range wanted {
		if global, isThere := l.export(name); isThere && (l.is(global, definedFlag) || l.word(global, bodyWord) != 0) {
			s.values.of(global)
		} else {
			undefined = append(undefined, name)
		}
	}
	for i := range l.always.len() {
		s.values.of(l.always.at(i))
	}
	s.reach()
	s.write()
	for _, global := range s.keptGlobals() {
		if !l.is(global, definedFlag|localFlag) {
			undefined = append(undefined, string(l.name(global)))
		}
	}
	if l.err != nil {
		return nil, nil, l.err
	}
	slices.Sort(undefined)
	return s.out.data, slices.Compact(undefined), nil
}

// A slicer copies each part that it keeps twice: first to learn what that uses, and then with the new numbers.
type slicer struct {
	*Library
	Edits
	values, types, lists, groups numbering
	signatures                   map[uint64]signature
	// nextValue is the number that the next instruction's result has in the library.
	nextValue uint64
	// weight is that of the function so far.
	weight int
	// attached are the declarations and variables that have metadata.
	attached map[uint64]bool
	// small are the functions that weigh little, and forceable the lists of attributes that let such a one be inlined.
	small, forceable map[uint64]bool

	out   sink
	names []byte
	entry entry
}

// reach keeps all that the symbols which are kept so far, and the module's metadata, lead to.
func (s *slicer) reach() {
	s.copyAll(s.before, metadataBlock)
	s.copyAll(s.after, metadataBlock)
	s.values.follow(func(value uint64) {
		if s.out.reset(); value < s.globalCount() {
			s.copyBody(value)
			s.copyGlobal(value)
		} else {
			s.copyConstants([]uint64{value})
		}
	})
	s.lists.follow(s.copyList)
	s.groups.follow(s.copyGroup)
	s.types.follow(s.copyType)
	for _, n := range [...]*numbering{&s.values, &s.types, &s.lists, &s.groups} {
		n.settle()
	}
}

func (s *slicer) write() {
	s.out.reset()
	s.out.data, s.names = append(s.out.data, rawMagic...), s.names[:0]
	s.copyBlock(s.topLevelAt(s.header.at(identificationWord)), nil)
	globals := s.keptGlobals()
	s.out.block(moduleBlock, func() {
		s.copyAll(s.before)
		for _, global := range globals {
			s.copyGlobal(global)
		}
		s.copyAll(s.after)
		if s.hasOldNames() {
			s.copyEach(valueNamesBlock, globals, s.writeOldName)
		}
		for _, global := range globals {
			s.copyBody(global)
		}
	})
	if !s.hasOldNames() {
		// LLVM takes an empty table for a missing one.
		s.out.block(stringTableBlock, func() { s.out.blob(stringsCode, nil, append(s.names, 0)) })
	}
}

func (s *slicer) keptGlobals() []uint64 {
	count, _ := slices.BinarySearch(s.values.kept, s.globalCount())
	return s.values.kept[:count]
}

// copyAll repeats some entries of the module, or of those only the blocks with certain ids.
func (s *slicer) copyAll(places words, only ...uint64) {
	for i := range places.len() {
		e := &s.entry
		switch s.entryAt(&s.module, places.at(i), e); {
		case e.kind == blockEntry && (only == nil || slices.Contains(only, e.block.id)):
			s.copyPart(e.block)
		case only == nil:
			if e.code == comdatCode {
				s.moveName(e)
			}
			s.out.record(e.code, e.operands...)
		}
	}
}

func (s *slicer) copyPart(b block) {
	switch b.id {
	case blockInfoBlock: // no record is abbreviated
	case attributeListsBlock:
		s.copyEach(b.id, s.lists.kept, s.copyList)
	case attributeGroupsBlock:
		s.copyEach(b.id, s.groups.kept, s.copyGroup)
	case typesBlock:
		s.out.block(b.id, func() {
			s.out.record(typeCountCode, uint64(len(s.types.kept)))
			for _, id := range s.types.kept {
				s.copyType(id)
			}
		})
	case constantsBlock:
		s.out.block(b.id, func() { s.copyConstants(s.values.kept[len(s.keptGlobals()):]) })
	case metadataBlock:
		s.copyBlock(b, s.renumberMetadata)
	case metadataKindsBlock, bundleTagsBlock, syncScopesBlock:
		if slices.ContainsFunc(s.keptGlobals(), s.mayUseNames) {
			s.copyBlock(b, nil)
		}
	default:
		s.stop(errUnusual)
	}
}

// mayUseNames reports a global that may refer to a kind of metadata, a bundle's tag or a scope.
func (s *slicer) mayUseNames(global uint64) bool {
	return s.word(global, bodyWord) != 0 || s.attached[global]
}

// copyBlock repeats the records of the block that the stream stands in. An edit may change each, or drop it.
func (s *slicer) copyBlock(b block, edit func(*entry) (stays bool)) {
	s.out.block(b.id, func() {
		for inner, e := s.enter(b), &s.entry; s.nextRecord(inner, e); {
			switch {
			case edit != nil && !edit(e):
			case e.blob != nil:
				s.out.blob(e.code, e.operands, e.blob)
			default:
				s.out.record(e.code, e.operands...)
			}
		}
	})
}

func (s *slicer) copyEach(id uint64, kept []uint64, one func(old uint64)) {
	s.out.block(id, func() {
		for _, old := range kept {
			one(old)
		}
	})
}

func (s *slicer) copyRow(kind int, row uint64, edit func(*entry)) {
	e := &s.entry
	s.rowAt(kind, row, e)
	if kind == typeTable && e.code == structNameCode {
		s.out.record(e.code, e.operands...)
		s.nextRecord(&s.blocks[kind], e)
	}
	edit(e)
	s.out.record(e.code, e.operands...)
}

func (s *slicer) copyType(row uint64) { s.copyRow(typeTable, row, s.renumberType) }

func (s *slicer) renumberConstant(e *entry) {
	s.renumber(shapeOf(constantShapes[:], e.code), e.operands)
}

func (s *slicer) copyConstants(values []uint64) {
	constants, typeNow := &s.tables[constantTable], ^uint64(0)
	for _, value := range values {
		row := value - s.globalCount()
		if row < constants.len() && constants.tag(row) != typeNow {
			typeNow = constants.tag(row)
			s.out.record(setTypeCode, s.types.of(typeNow))
		}
		s.copyRow(constantTable, row, s.renumberConstant)
	}
}

func (s *slicer) copyGlobal(global uint64) {
	e := &s.entry
	s.entryAt(&s.module, s.word(global, recordWord), e)
	if s.InlineSmall && s.small[global] {
		s.forceInlining(s.fields(e))
	}
	s.renumber(shapeOf(globalShapes[:], e.code), s.fields(e))
	s.moveName(e)
	s.out.record(e.code, e.operands...)
}

// moveName puts the name that a record starts with into the new table.
func (s *slicer) moveName(e *entry) {
	if !s.hasOldNames() && len(e.operands) >= 2 {
		name := s.stringAt(e.operands[0], e.operands[1])
		e.operands[0], s.names = uint64(len(s.names)), append(s.names, name...)
	}
}

func (s *slicer) writeOldName(global uint64) {
	if name := s.name(global); len(name) > 0 {
		s.out.record(valueNameCode, append([]uint64{s.value(global)}, xslices.Convert[uint64](name)...)...)
	}
}

// copyBody has to count the values that a function defines, since an instruction names one by its distance.
func (s *slicer) copyBody(global uint64) {
	at, e := s.word(global, bodyWord), &s.entry
	if at == 0 {
		return
	}
	if s.entryAt(&s.module, s.word(global, recordWord), e); len(s.fields(e)) == 0 {
		s.stop(errUnusual)
		return
	}
	s.nextValue = s.moduleValues() + uint64(len(s.signature(s.fields(e)[0]).arguments))
	s.entryAt(&s.module, at, e)
	body := s.enter(e.block)
	s.weight = 0
	s.out.block(functionBlock, func() {
		for s.next(body, e) {
			switch e.kind {
			case blockEntry:
				s.copyLocalPart(e.block)
			case recordEntry:
				s.weight++
				if s.renumberInstruction(e.code, e.operands) {
					s.nextValue++
				}
				s.out.record(e.code, e.operands...)
			}
		}
	})
	s.small[global] = s.weight <= smallWeight
}

func (s *slicer) copyLocalPart(b block) {
	switch b.id {
	case constantsBlock:
		s.copyBlock(b, func(e *entry) bool {
			if s.renumberConstant(e); e.code != setTypeCode {
				s.nextValue++
			}
			return true
		})
	case metadataBlock:
		s.copyBlock(b, s.renumberMetadata)
	case attachmentsBlock:
		s.copyBlock(b, nil)
	case valueNamesBlock:
		s.copyBlock(b, func(e *entry) bool {
			if e.code == valueNameCode { // the others name blocks
				s.renumber("a", e.operands)
			}
			return true
		})
	case useListBlock: // whose order sways the optimiser
		s.copyBlock(b, func(e *entry) bool {
			if e.code == valueUsesCode {
				s.renumber("a", e.operands[max(len(e.operands)-1, 0):])
			}
			return true
		})
	default:
		s.stop(errUnusual)
	}
}
