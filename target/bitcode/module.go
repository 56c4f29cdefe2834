package bitcode

import (
	"errors"
	"slices"
	"strings"

	"github.com/tricc/tricc/target/internal/xslices"
)

// Block ids and record codes, as in llvm/Bitcode/LLVMBitCodes.h.
const (
	blockInfoBlock      = 0
	moduleBlock         = 8
	functionBlock       = 12
	identificationBlock = 13
	valueNamesBlock     = 14
	stringTableBlock    = 23

	setBlockCode = 1 // in blockInfoBlock

	producerCode = 1 // in identificationBlock

	versionCode  = 1 // in moduleBlock
	tripleCode   = 2
	variableCode = 7
	functionCode = 8
	oldAliasCode = 9
	aliasCode    = 14
	ifuncCode    = 18

	valueNameCode    = 1 // in valueNamesBlock
	functionNameCode = 3

	stringsCode = 1 // in stringTableBlock
)

// Calling conventions, as in llvm/IR/CallingConv.h.
const (
	ptxKernel    = 71
	spirKernel   = 76
	amdgpuKernel = 91
)

// A moduleReader gathers a Module from a stream.
type moduleReader struct {
	*stream
	module Module

	// Since LLVM 5 each global gives the place of its name in a string table
	// that follows the module. Older files, such as NVIDIA's libdevice, have a
	// block of names instead, whose abbreviations are defined ahead of it.
	hasStringTable bool
	names          []span // parallel to module.Symbols
	nameAbbrevs    []abbrev

	bodiesDue int
}

type span struct{ offset, size uint64 }

func readFile(s *stream) (*Module, error) {
	r := moduleReader{stream: s}
	var sawModule, sawStrings bool
	// Archivers pad files, and no block fits in 64 bits.
	for s.left() > 64 {
		switch b := s.topLevelBlock(); {
		case s.err != nil:
		case b.id == identificationBlock:
			r.module.Producer = readIdentification(s, b)
		case b.id == moduleBlock && sawModule:
			return nil, errors.New("the bitcode file holds several modules; split it with llvm-modextract")
		case b.id == moduleBlock:
			sawModule = true
			r.readModule(b)
		case b.id == stringTableBlock && sawModule:
			sawStrings = true
			r.readStringTable(b)
		default:
			s.skip(b)
		}
	}
	if !sawModule || r.hasStringTable && !sawStrings {
		s.failTruncated()
	}
	if s.err != nil {
		return nil, s.err
	}
	module := r.module
	module.Symbols = slices.DeleteFunc(module.Symbols, func(sym Symbol) bool {
		return sym.Name == "" || strings.HasPrefix(sym.Name, "llvm.")
	})
	return &module, nil
}

func readIdentification(s *stream, b block) Producer {
	var producer Producer
	for e := (entry{}); s.nextRecord(&b, &e); {
		if e.code == producerCode {
			producer = newProducer(text(e.operands))
		}
	}
	return producer
}

func (r *moduleReader) readModule(b block) {
	var e entry
	for r.next(&b, &e) {
		switch e.kind {
		case recordEntry:
			r.readRecord(e.code, e.operands)
		case blockEntry:
			r.readNestedBlock(e.block)
		}
	}
	if r.bodiesDue != 0 {
		r.fail("the module's functions and bodies differ in number")
	}
}

func (r *moduleReader) readNestedBlock(b block) {
	switch {
	case b.id == blockInfoBlock && !r.hasStringTable:
		r.nameAbbrevs = r.blockInfo(b)[valueNamesBlock]
	case b.id == valueNamesBlock && !r.hasStringTable:
		b.abbrevs = slices.Clip(r.nameAbbrevs)
		r.valueNames(&b, len(r.module.Symbols), func(value uint64, name []uint64) { r.module.Symbols[value].Name = text(name) })
	case b.id == functionBlock:
		r.bodiesDue--
		r.skip(b)
	default:
		r.skip(b)
	}
}

func (r *moduleReader) readRecord(code uint64, operands []uint64) {
	switch code {
	case versionCode:
		if len(operands) == 0 || operands[0] > 2 || len(r.module.Symbols) > 0 {
			r.fail("the module's format version is unknown or out of place")
			return
		}
		r.hasStringTable = operands[0] == 2
	case tripleCode:
		r.module.Triple = text(operands)
	case variableCode, functionCode, oldAliasCode, aliasCode, ifuncCode:
		r.readGlobal(code, operands)
	}
}

// readGlobal reads a record that starts, after the place of its name, with:
//
//	variable:     type, flags, initialiser or 0, linkage
//	function:     type, calling convention, 1 if there is no body, linkage
//	alias, ifunc: type, address space, target, linkage
//	old alias:    type, target, linkage
func (r *moduleReader) readGlobal(code uint64, operands []uint64) {
	var name span
	if r.hasStringTable && len(operands) >= 2 {
		name, operands = span{operands[0], operands[1]}, operands[2:]
	}
	linkageAt := 3
	if code == oldAliasCode {
		linkageAt = 2
	}
	if len(operands) <= linkageAt {
		r.fail("the record of a global is too short")
		return
	}
	sym := Symbol{Defined: true}
	switch code {
	case variableCode:
		sym.Defined = operands[2] != 0
	case functionCode:
		sym.Kernel = operands[1] == ptxKernel || operands[1] == spirKernel || operands[1] == amdgpuKernel
		if sym.Defined = operands[2] == 0; sym.Defined {
			r.bodiesDue++
		}
	}
	sym.Local = isLocal(operands[linkageAt])
	switch operands[linkageAt] {
	case 7, 8, 16, 17, 18, 19, 1, 10, 4, 11: // extern_weak, common; weak and linkonce, new and old
		sym.Weak = true
	case availableExternally:
		sym.Defined = false
	}
	if n := len(r.names); n == cap(r.names) {
		// Left to itself, append grows a long slice by only a quarter.
		r.names, r.module.Symbols = slices.Grow(r.names, 3*n), slices.Grow(r.module.Symbols, 3*n)
	}
	r.module.Symbols = append(r.module.Symbols, sym)
	r.names = append(r.names, name)
}

func (r *moduleReader) readStringTable(b block) {
	var table string
	for e := (entry{}); r.nextRecord(&b, &e); {
		if e.code == stringsCode {
			table = string(e.blob)
		}
	}
	if !r.hasStringTable {
		return
	}
	for i, name := range r.names {
		if size := uint64(len(table)); name.offset > size || name.size > size-name.offset {
			r.fail("the name of global %d lies outside the string table", i)
			return
		}
		r.module.Symbols[i].Name = table[name.offset:][:name.size]
	}
}

// blockInfo returns the abbreviations that b defines for each kind of block.
func (s *stream) blockInfo(b block) map[uint64][]abbrev {
	abbrevs := map[uint64][]abbrev{}
	var kind uint64
	for e := (entry{}); s.next(&b, &e); {
		switch {
		case e.kind == blockEntry:
			s.skip(e.block)
		case e.kind == abbrevEntry:
			abbrevs[kind], b.abbrevs = append(abbrevs[kind], b.abbrevs...), nil
		case e.code == setBlockCode && len(e.operands) > 0:
			kind = e.operands[0]
		}
	}
	return abbrevs
}

// valueNames reports the name of each of so many globals, a byte in each operand.
func (s *stream) valueNames(b *block, globals int, name func(value uint64, name []uint64)) {
	for e := (entry{}); s.nextRecord(b, &e); {
		var nameAt int
		switch e.code {
		case valueNameCode: // global, name
			nameAt = 1
		case functionNameCode: // global, offset of its body, name
			nameAt = 2
		default:
			continue
		}
		if len(e.operands) < nameAt || e.operands[0] >= uint64(globals) {
			s.fail("a name belongs to no global")
			return
		}
		name(e.operands[0], e.operands[nameAt:])
	}
}

// availableExternally is the linkage of a body that is there only to be inlined.
const availableExternally = 12

// isLocal reports the linkage internal, and private in its three encodings.
func isLocal(linkage uint64) bool {
	return linkage == 3 || linkage == 9 || linkage == 13 || linkage == 14
}

// text decodes a string that is stored as one operand per byte.
func text(operands []uint64) string { return string(xslices.Convert[byte](operands)) }
