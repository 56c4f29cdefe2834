package bitcode

import (
	"bytes"
	"slices"
	"sort"
)

// More block ids and record codes, as in llvm/Bitcode/LLVMBitCodes.h.
const (
	attributeListsBlock  = 9
	attributeGroupsBlock = 10
	constantsBlock       = 11
	metadataBlock        = 15
	attachmentsBlock     = 16
	typesBlock           = 17
	useListBlock         = 18
	bundleTagsBlock      = 21
	metadataKindsBlock   = 22
	syncScopesBlock      = 26

	comdatCode = 12 // in moduleBlock

	typeCountCode    = 1 // in typesBlock
	voidCode         = 2
	pointerCode      = 8
	metadataTypeCode = 16
	structNameCode   = 19
	functionTypeCode = 21
	targetTypeCode   = 26

	setTypeCode = 1 // in constantsBlock

	valueUsesCode = 1 // in useListBlock

	metadataValueCode = 2 // in metadataBlock
	oldNodeCode       = 8
	oldLocalNodeCode  = 9
)

// A Library is a module of which only the parts that are asked for are read. It is not for concurrent use.
type Library struct {
	*stream
	index
	module       block
	strings      []byte
	blockAbbrevs map[uint64][]abbrev
	// blocks are those of the tables, with all their abbreviations.
	blocks [tableKinds]block
}

// Open takes a library and what [Index] made of it. It copies neither.
func Open(library, index []byte) (*Library, error) {
	l := &Library{stream: &stream{data: library}}
	if !l.decode(index) {
		return nil, errUnusual
	}
	l.findStrings()
	l.module = l.topLevelAt(l.header.at(moduleWord))
	var e entry
	for _, list := range [...]words{l.abbrevs, l.before} {
		for i := range list.len() {
			if l.entryAt(&l.module, list.at(i), &e); e.kind == blockEntry && e.block.id == blockInfoBlock {
				l.blockAbbrevs = l.blockInfo(e.block)
			}
		}
	}
	for kind, t := range l.tables {
		if t.head.len() > 0 {
			l.entryAt(&l.module, t.head.at(0), &e)
			l.blocks[kind] = *l.enter(e.block)
		}
		for i := 1; i < t.head.len(); i++ {
			l.entryAt(&l.blocks[kind], t.head.at(i), &e)
		}
	}
	return l, l.err
}

// Defined returns the names with a prefix that the library gives to other modules, in their order.
func (l *Library) Defined(prefix string) (names []string) {
	for i := l.search(prefix); i < l.exports.len() && bytes.HasPrefix(l.name(l.exports.at(i)), []byte(prefix)); i++ {
		if global := l.exports.at(i); l.is(global, definedFlag) {
			names = append(names, string(l.name(global)))
		}
	}
	return names
}

// search returns the position of the first export whose name is not below this one.
func (l *Library) search(name string) int {
	return sort.Search(l.exports.len(), func(i int) bool { return string(l.name(l.exports.at(i))) >= name })
}

func (l *Library) export(name string) (global uint64, isThere bool) {
	if i := l.search(name); i < l.exports.len() {
		return l.exports.at(i), string(l.name(l.exports.at(i))) == name
	}
	return 0, false
}

func (l *Library) findStrings() {
	l.strings = l.oldNames
	if !l.hasOldNames() {
		for b, e := l.topLevelAt(l.header.at(stringsWord)), (entry{}); l.nextRecord(&b, &e); {
			l.strings = e.blob
		}
	}
}

func (l *Library) seek(at uint64) {
	l.pos = at
	if at > l.size() || l.err != nil {
		l.stop(errUnusual)
	}
}

func (l *Library) topLevelAt(at uint64) block {
	l.seek(at)
	return l.topLevelBlock()
}

// entryAt reads an entry of a block. After the header of a nested one, the stream stands at its contents.
func (l *Library) entryAt(b *block, at uint64, e *entry) {
	l.seek(at)
	if !l.next(b, e) {
		l.stop(errUnusual)
	}
}

// rowAt reads a record of a table, or the name that stands before it.
func (l *Library) rowAt(kind int, row uint64, e *entry) {
	if row >= l.tables[kind].len() {
		l.stop(errUnusual)
		return
	}
	l.entryAt(&l.blocks[kind], l.tables[kind].place(row), e)
}

func (l *Library) word(global uint64, which int) uint64 {
	if global >= l.globalCount() {
		l.stop(errUnusual)
		return 0
	}
	return l.globals.at(globalWords*int(global) + which)
}

func (l *Library) is(global, flag uint64) bool { return l.word(global, sizeWord)&flag != 0 }

func (l *Library) name(global uint64) []byte {
	return l.stringAt(l.word(global, nameWord), l.word(global, sizeWord)>>flagBits)
}

// isIntrinsic reports one of LLVM's own functions and variables.
func (l *Library) isIntrinsic(value uint64) bool {
	return value < l.globalCount() && bytes.HasPrefix(l.name(value), []byte("llvm."))
}

func (l *Library) stringAt(offset, size uint64) []byte {
	if length := uint64(len(l.strings)); offset > length || size > length-offset {
		l.stop(errUnusual)
		return nil
	}
	return l.strings[offset:][:size]
}

// enter gives a block the abbreviations that the module defines for its kind.
func (l *Library) enter(b block) *block {
	b.abbrevs = slices.Clip(l.blockAbbrevs[b.id])
	return &b
}

// isType reports a type whose record has a code.
func (l *Library) isType(id, code uint64) bool {
	return id < l.tables[typeTable].len() && l.tables[typeTable].tag(id) == code
}

// A signature is what a function's type says of its calls and its body.
type signature struct {
	// arguments has a letter for each parameter.
	arguments shape
	returns   bool
}

// signatureOf leaves the stream where it stands.
func (l *Library) signatureOf(id uint64) (s signature) {
	defer l.seek(l.pos)
	var e entry
	l.rowAt(typeTable, id, &e)
	if e.code == pointerCode && len(e.operands) > 0 { // old files give a function the type of its address
		l.rowAt(typeTable, e.operands[0], &e)
	}
	if e.code != functionTypeCode || len(e.operands) < 2 {
		l.stop(errUnusual)
		return s
	}
	letters := bytes.Repeat([]byte{'v'}, len(e.operands)-2)
	for i, param := range e.operands[2:] {
		if l.isType(param, metadataTypeCode) {
			letters[i] = 'm'
		}
	}
	return signature{shape(letters), !l.isType(e.operands[1], voidCode)}
}
