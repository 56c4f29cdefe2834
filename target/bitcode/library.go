package bitcode

import "slices"

// More block ids and record codes, as in llvm/Bitcode/LLVMBitCodes.h.
const (
	constantsBlock = 11
	metadataBlock  = 15
	typesBlock     = 17
	useListBlock   = 18

	comdatCode      = 12 // in moduleBlock
	namesOffsetCode = 13
	hashCode        = 17

	typeCountCode    = 1 // in typesBlock
	voidCode         = 2
	pointerCode      = 8
	structNameCode   = 19
	functionTypeCode = 21

	setTypeCode = 1 // in constantsBlock
	nullCode    = 2

	metadataValueCode = 2 // in metadataBlock
	oldNodeCode       = 8
)

type signature struct {
	params  int
	returns bool
	isVoid  bool
}

// A library is a module of which just enough has been read to follow its bodies.
type library struct {
	*stream
	index
	module  block
	strings []byte

	blockAbbrevs map[uint64][]abbrev
	types        []signature
	// constants has, for each value after the globals, the values that it may refer to.
	constants [][]uint64
	// mentioned are the values that the module's metadata refers to.
	mentioned []uint64
}

func openLibrary(data, encodedIndex []byte) (*library, error) {
	x, err := decodeIndex(encodedIndex)
	if err != nil {
		return nil, err
	}
	l := &library{stream: &stream{data: data}, index: x, strings: x.oldNames}
	var e entry
	if x.HasOldNames == 0 {
		for b := l.topLevelAt(x.Strings); l.nextRecord(&b, &e); {
			l.strings = e.blob
		}
	}
	l.module = l.topLevelAt(x.Module)
	for _, list := range [...]words{x.abbrevs, x.before, x.after} {
		for i := range list.len() {
			l.entryAt(list.at(i), &e)
			if e.kind == blockEntry {
				l.readBlock(e.block)
			}
		}
	}
	return l, l.err
}

func (l *library) seek(at uint64) {
	l.pos = at
	if at > l.size() || l.err != nil {
		l.stop(errUnusual)
	}
}

func (l *library) topLevelAt(at uint32) block {
	l.seek(uint64(at))
	return l.topLevelBlock()
}

// entryAt reads an entry of the module. After a block's header, the stream stands at its contents.
func (l *library) entryAt(at uint64, e *entry) {
	l.seek(at)
	if !l.next(&l.module, e) {
		l.stop(errUnusual)
	}
}

func (l *library) word(global, which int) uint64 { return l.globals.at(globalWords*global + which) }

func (l *library) is(global int, flag uint64) bool { return l.word(global, sizeWord)&flag != 0 }

func (l *library) name(global int) []byte {
	return l.stringAt(l.word(global, nameWord), l.word(global, sizeWord)>>flagBits)
}

func (l *library) stringAt(offset, size uint64) []byte {
	if length := uint64(len(l.strings)); offset > length || size > length-offset {
		l.stop(errUnusual)
		return nil
	}
	return l.strings[offset:][:size]
}

func (l *library) readBlock(b block) {
	switch b.id {
	case blockInfoBlock:
		l.blockAbbrevs = l.blockInfo(b)
	case typesBlock:
		l.readTypes(b)
	case constantsBlock:
		l.readConstants(b, func(refers []uint64) { l.constants = append(l.constants, slices.Clone(refers)) })
	case metadataBlock:
		l.readMetadata(b, func(value uint64) { l.mentioned = append(l.mentioned, value) })
	}
}

// enter gives a block the abbreviations that the module defines for its kind.
func (l *library) enter(b block) *block {
	b.abbrevs = slices.Clip(l.blockAbbrevs[b.id])
	return &b
}

func (l *library) typeAt(id uint64) signature {
	if id < uint64(len(l.types)) {
		return l.types[id]
	}
	return signature{}
}

func (l *library) readTypes(b block) {
	for inner, e := l.enter(b), (entry{}); l.nextRecord(inner, &e); {
		var t signature
		switch {
		case e.code == typeCountCode, e.code == structNameCode:
			continue
		case e.code == voidCode:
			t.isVoid = true
		case e.code == functionTypeCode && len(e.operands) >= 2:
			t.params, t.returns = len(e.operands)-2, !l.typeAt(e.operands[1]).isVoid
		case e.code == pointerCode && len(e.operands) >= 1:
			// Old files give a function the type of its address.
			t = l.typeAt(e.operands[0])
		}
		l.types = append(l.types, t)
	}
}

// plainConstants are the codes of those that refer to no other value: nothing, numbers, text and assembly.
var plainConstants = [...]uint64{nullCode, 3, 4, 5, 6, 8, 9, 18, 22, 23, 26, 28, 30}

// readConstants reports each constant, with numbers among which are all the values that it refers to.
func (l *library) readConstants(b block, define func(refers []uint64)) {
	for inner, e := l.enter(b), (entry{}); l.nextRecord(inner, &e); {
		if slices.Contains(plainConstants[:], e.code) {
			define(nil)
		} else if e.code != setTypeCode {
			define(e.operands)
		}
	}
}

func (l *library) readMetadata(b block, mention func(value uint64)) {
	for inner, e := l.enter(b), (entry{}); l.nextRecord(inner, &e); {
		if e.code == metadataValueCode && len(e.operands) == 2 {
			mention(e.operands[1])
		} else if e.code == oldNodeCode {
			l.stop(errUnusual)
		}
	}
}
