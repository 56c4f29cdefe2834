package bitcode

import (
	"bytes"

	"github.com/tricc/tricc/target/internal/xslices"
)

// Slice returns a library with only the symbols that are wanted, and all that they may use. It also
// returns the names of what the slice may leave undefined. Linking the needed parts of the slice gives
// what linking those of the whole library gives, but LLVM spends its time on every symbol that a
// library has, and a device library has thousands.
//
// The index is what [Index] made of the same library. An error means that the whole has to be used.
// The slice's functions and calls lack the attributes that are named last.
func Slice(library, index []byte, wanted map[string]bool, without ...Attribute) (sliced []byte, undefined []string, err error) {
	l, err := openLibrary(library, index)
	if err != nil {
		return nil, nil, err
	}
	kept := l.reach(wanted)
	sliced = l.write(kept, without)
	for i := range l.globalCount() {
		if kept[i] && l.word(i, bodyWord) == 0 && !l.is(i, localFlag) {
			undefined = append(undefined, string(l.name(i)))
		}
	}
	if l.err != nil {
		return nil, nil, l.err
	}
	return sliced, undefined, nil
}

// reach marks the globals and constants that the wanted symbols lead to.
func (l *library) reach(wanted map[string]bool) []bool {
	kept := make([]bool, l.globalCount()+len(l.constants))
	var pending []uint64
	use := func(value uint64) {
		if value < uint64(len(kept)) && !kept[value] {
			kept[value], pending = true, append(pending, value)
		}
	}
	for _, value := range l.mentioned {
		use(value)
	}
	for i := range l.globalCount() {
		// The linker takes lists such as llvm.used whether they are needed or not.
		if name := l.name(i); !l.is(i, localFlag) && wanted[string(name)] || !l.is(i, functionFlag) && bytes.HasPrefix(name, []byte("llvm.")) {
			use(uint64(i))
		}
	}
	var e entry
	for len(pending) > 0 && l.err == nil {
		value := int(pending[len(pending)-1])
		pending = pending[:len(pending)-1]
		if value < l.globalCount() {
			l.scanGlobal(value, &e, use)
			continue
		}
		for _, other := range l.constants[value-l.globalCount()] {
			use(other)
		}
	}
	return kept
}

// scanGlobal reports the values that a global uses. Where one may be absent, its field is one more than its number.
func (l *library) scanGlobal(global int, e *entry, use func(value uint64)) {
	l.entryAt(l.word(global, recordWord), e)
	switch fields := l.fields(e); {
	case len(fields) < 4:
		l.stop(errUnusual)
	case e.code == variableCode:
		use(fields[2] - 1)
	case e.code == aliasCode:
		use(fields[2])
	default:
		for _, i := range [...]int{10, 13, 14} { // prologue, prefix, personality
			if i < len(fields) {
				use(fields[i] - 1)
			}
		}
		if params, body := l.typeAt(fields[0]).params, l.word(global, bodyWord); body != 0 {
			l.entryAt(body, e)
			l.scanBody(e.block, params, use)
		}
	}
}

// A slicer writes the parts of a library that are kept.
type slicer struct {
	*library
	without []Attribute
	out     sink
	names   []byte
	entry   entry
}

// write leaves every value its number, so that bodies and constants can be copied as they are.
// Each global that is dropped gives way to a constant, which costs LLVM next to nothing.
func (l *library) write(kept []bool, without []Attribute) []byte {
	const usualSize = 64 << 10
	s := &slicer{library: l, without: without, out: sink{data: append(make([]byte, 0, usualSize), rawMagic...)}}
	if l.Identification != 0 {
		s.out.copyBlock(l.stream, l.topLevelAt(l.Identification))
	}
	kept = kept[:l.globalCount()]
	s.out.records(moduleBlock, func() {
		s.copyAll(l.before)
		s.writeGlobals(kept)
		s.copyAll(l.after)
		if l.HasOldNames != 0 {
			s.out.records(valueNamesBlock, func() { s.writeOldNames(kept) })
		}
		for i := range kept {
			if kept[i] && l.word(i, bodyWord) != 0 {
				s.copy(l.word(i, bodyWord))
			}
		}
	})
	if l.HasOldNames == 0 {
		// LLVM takes an empty table for a missing one.
		s.out.stringTable(append(s.names, 0))
	}
	return s.out.data
}

func (s *slicer) copyAll(places words) {
	for i := range places.len() {
		s.copy(places.at(i))
	}
}

// copy repeats an entry of the module, and moves any name of its into the new table.
func (s *slicer) copy(at uint64) {
	e := &s.entry
	s.entryAt(at, e)
	if e.kind == blockEntry {
		if e.block.id == attributeGroupsBlock && s.without != nil {
			s.copyAttributeGroups(e.block)
		} else {
			s.out.copyBlock(s.stream, e.block)
		}
		return
	}
	named := e.code == variableCode || e.code == functionCode || e.code == aliasCode || e.code == comdatCode
	if named && s.HasOldNames == 0 && len(e.operands) >= 2 {
		name := s.stringAt(e.operands[0], e.operands[1])
		e.operands[0], s.names = uint64(len(s.names)), append(s.names, name...)
	}
	s.out.record(e.code, e.operands...)
}

func (s *slicer) writeGlobals(kept []bool) {
	for i := 0; i < len(kept); {
		if kept[i] {
			s.copy(s.word(i, recordWord))
			i++
			continue
		}
		s.out.records(constantsBlock, func() {
			for ; i < len(kept) && !kept[i]; i++ {
				s.out.record(nullCode)
			}
		})
	}
}

func (s *slicer) writeOldNames(kept []bool) {
	for i := range kept {
		if name := s.name(i); kept[i] && len(name) > 0 {
			s.out.record(valueNameCode, append([]uint64{uint64(i)}, xslices.Convert[uint64](name)...)...)
		}
	}
}
