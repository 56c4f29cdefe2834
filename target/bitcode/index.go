package bitcode

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// An index says where the parts of a library lie, in bits from its start. It is stored as the lengths
// of its lists and then the lists, which are used in place: a slice looks at few of their entries.
type index struct {
	header words
	// abbrevs are where the module defines its own. before and after are the entries that stand around
	// the globals, but for bodies and tables of names.
	abbrevs, before, after words
	globals                words
	// exports are the globals that other modules see, in the order of their names. The linker takes those
	// in always, such as llvm.used, whether they are needed or not.
	exports, always words
	tables          [tableKinds]table
	// oldNames holds the names of a file from before LLVM 5, which has no table of them.
	oldNames words
}

// The words of the header.
const (
	identificationWord = iota
	moduleWord
	stringsWord
	hasOldNamesWord
	headerWords
)

// A table is a block of records that others refer to by number.
type table struct {
	// head has the place of the block, and those of the abbreviations that it defines.
	head words
	// rows has two words for each record: its place, and a constant's type or another record's code.
	rows words
}

// The kinds of tables.
const (
	constantTable = iota
	typeTable
	listTable  // of attributes
	groupTable // of attributes
	tableKinds
)

var tableBlocks = [tableKinds]uint64{constantsBlock, typesBlock, attributeListsBlock, attributeGroupsBlock}

func (t *table) len() uint64             { return uint64(t.rows.len() / 2) }
func (t *table) place(row uint64) uint64 { return t.rows.at(2 * int(row)) }
func (t *table) tag(row uint64) uint64   { return t.rows.at(2*int(row) + 1) }

// words are numbers of 32 bits.
type words []byte

func (w words) len() int               { return len(w) / 4 }
func (w words) at(i int) uint64        { return uint64(binary.LittleEndian.Uint32(w[4*i:])) }
func (w words) set(i int, word uint64) { binary.LittleEndian.PutUint32(w[4*i:], uint32(word)) }

func (w *words) add(list ...uint64) {
	for _, word := range list {
		*w = binary.LittleEndian.AppendUint32(*w, uint32(word))
	}
}

// Each global is a variable, a function or an alias, in the order of their numbers as values. It has these words.
const (
	recordWord = iota
	bodyWord   // 0 if it has none
	nameWord   // an offset into the names
	sizeWord   // of the name, above the flags
	globalWords
)

const (
	functionFlag = 1 << iota
	localFlag
	definedFlag
	flagBits = iota
)

var errUnusual = errors.New("the bitcode is laid out in a way that cannot be sliced")

// Index reads a library once, and returns what lets [Open] find its way without doing so again.
// An index is of use only to the release of this package that made it.
//
// An error means that the library cannot be sliced; it need not be damaged.
func Index(library []byte) ([]byte, error) {
	s, err := newStream(library, 0)
	if err != nil || len(library) >= 1<<29 {
		return nil, errors.Join(err, errUnusual)
	}
	l := &Library{stream: s, index: index{header: make(words, 4*headerWords)}}
	for s.left() > 64 && s.err == nil {
		at := s.pos
		b := s.topLevelBlock()
		switch b.id {
		case identificationBlock:
			l.header.set(identificationWord, at)
		case stringTableBlock:
			l.header.set(stringsWord, at)
		case moduleBlock:
			if l.header.at(moduleWord) != 0 {
				return nil, errUnusual
			}
			l.header.set(moduleWord, at)
			l.indexModule(b)
			continue
		}
		s.skip(b)
	}
	// Before LLVM 3.8 a file did not say who wrote it, and some records had other operands.
	if s.err != nil || l.header.at(moduleWord) == 0 || l.header.at(identificationWord) == 0 {
		return nil, errors.Join(s.err, errUnusual)
	}
	l.findStrings()
	l.indexExports()
	var encoded words
	for _, list := range l.lists() {
		encoded.add(uint64(len(*list)))
	}
	for _, list := range l.lists() {
		encoded = append(encoded, *list...)
	}
	return encoded, s.err
}

func (x *index) lists() []*words {
	lists := []*words{&x.header, &x.abbrevs, &x.before, &x.after, &x.globals, &x.exports, &x.always, &x.oldNames}
	for i := range x.tables {
		lists = append(lists, &x.tables[i].head, &x.tables[i].rows)
	}
	return lists
}

func (x *index) decode(data words) bool {
	lists := x.lists()
	if data.len() < len(lists) {
		return false
	}
	rest := data[4*len(lists):]
	for i, list := range lists {
		if data.at(i) > uint64(len(rest)) {
			return false
		}
		*list, rest = rest[:data.at(i)], rest[data.at(i):]
	}
	return x.header.len() == headerWords
}

func (x *index) globalCount() uint64 { return uint64(x.globals.len() / globalWords) }

func (x *index) hasOldNames() bool { return x.header.at(hasOldNamesWord) != 0 }

// fields returns a global's operands after the place of its name.
func (x *index) fields(e *entry) []uint64 {
	if x.hasOldNames() {
		return e.operands
	}
	return e.operands[min(2, len(e.operands)):]
}

// textCodes are those of the module's records that hold no number which a slice changes: its triple, layout,
// assembly and source's name, and the names of sections, collectors and comdats.
var textCodes = [...]uint64{tripleCode, 3, 4, 16, 5, 11, comdatCode}

// hintCodes are those of its records that a linker does without: the place of its names, a count of its
// metadata, its hash, and a hash for each value.
var hintCodes = [...]uint64{13, 15, 17, 20}

func (l *Library) indexModule(module block) {
	// Bodies come in the order of the functions that have one.
	var bodiesDue []uint64
	parts := &l.before
	var e entry
	for at := l.pos; l.next(&module, &e); at = l.pos {
		switch isBlock := e.kind == blockEntry; {
		case e.kind == abbrevEntry:
			l.abbrevs.add(at)
		case isBlock && e.block.id == functionBlock && len(bodiesDue) > 0:
			l.globals.set(globalWords*int(bodiesDue[0])+bodyWord, at)
			bodiesDue = bodiesDue[1:]
			l.skip(e.block)
		case isBlock && e.block.id == valueNamesBlock && l.hasOldNames():
			l.valueNames(l.enter(e.block), int(l.globalCount()), l.addOldName)
		case isBlock && (e.block.id == valueNamesBlock || e.block.id == useListBlock):
			l.skip(e.block)
		case isBlock && e.block.id == blockInfoBlock:
			parts.add(at)
			l.blockAbbrevs = l.blockInfo(e.block)
		case isBlock && (e.block.id == functionBlock || e.block.id == constantsBlock && parts == &l.before):
			l.stop(errUnusual)
		case isBlock && slices.Contains(tableBlocks[:], e.block.id):
			parts.add(at)
			l.indexTable(at, e.block)
		case isBlock:
			parts.add(at)
			l.skip(e.block)
		case e.code == variableCode, e.code == functionCode, e.code == aliasCode:
			if len(l.fields(&e)) < 4 || l.after != nil {
				l.stop(errUnusual)
				return
			}
			if e.code == functionCode && l.fields(&e)[2] == 0 {
				bodiesDue = append(bodiesDue, l.globalCount())
			}
			l.addGlobal(at, &e)
			parts = &l.after
		case e.code == versionCode && slices.Equal(e.operands, []uint64{1}):
			l.header.set(hasOldNamesWord, 1)
			parts.add(at)
		case e.code == versionCode && slices.Equal(e.operands, []uint64{2}), slices.Contains(textCodes[:], e.code):
			parts.add(at)
		case !slices.Contains(hintCodes[:], e.code):
			l.stop(errUnusual)
		}
	}
	if len(bodiesDue) > 0 {
		l.stop(errUnusual)
	}
}

func (l *Library) indexTable(start uint64, b block) {
	kind := slices.Index(tableBlocks[:], b.id)
	t := &l.tables[kind]
	if t.head != nil {
		l.stop(errUnusual)
	}
	t.head.add(start)
	var e entry
	typeNow, name := ^uint64(0), uint64(0) // of the next constant, and the place of the next struct's name
	for inner, at := l.enter(b), l.pos; l.next(inner, &e); at = l.pos {
		switch {
		case e.kind == abbrevEntry:
			t.head.add(at)
		case e.kind == blockEntry, kind == groupTable && (len(e.operands) == 0 || e.operands[0] != t.len()+1):
			l.stop(errUnusual)
		case kind == constantTable && e.code == setTypeCode && len(e.operands) == 1:
			typeNow = e.operands[0]
		case kind == constantTable:
			t.rows.add(at, typeNow)
		case kind == typeTable && e.code == typeCountCode:
		case kind == typeTable && e.code == structNameCode:
			name = at
		case name != 0:
			t.rows.add(name, e.code)
			name = 0
		default:
			t.rows.add(at, e.code)
		}
	}
}

func (x *index) addGlobal(at uint64, e *entry) {
	var name, size uint64
	if !x.hasOldNames() {
		name, size = e.operands[0], e.operands[1]<<flagBits
	}
	fields := x.fields(e)
	if e.code == functionCode {
		size |= functionFlag
	}
	if isLocal(fields[3]) {
		size |= localFlag
	}
	hasBody := e.code == aliasCode || (e.code == functionCode) == (fields[2] == 0)
	if hasBody && fields[3] != availableExternally {
		size |= definedFlag
	}
	x.globals.add(at, 0, name, size)
}

func (x *index) addOldName(value uint64, name []uint64) {
	global := x.globals[4*globalWords*value:]
	global.set(nameWord, uint64(len(x.oldNames)))
	global.set(sizeWord, uint64(len(name))<<flagBits|global.at(sizeWord)&(1<<flagBits-1))
	x.oldNames = append(x.oldNames, text(name)...)
}

func (l *Library) indexExports() {
	var exports []uint64
	for global := range l.globalCount() {
		if !l.is(global, localFlag) {
			exports = append(exports, global)
		}
		if !l.is(global, functionFlag) && l.isIntrinsic(global) {
			l.always.add(global)
		}
	}
	slices.SortFunc(exports, func(a, b uint64) int { return bytes.Compare(l.name(a), l.name(b)) })
	l.exports.add(exports...)
}
