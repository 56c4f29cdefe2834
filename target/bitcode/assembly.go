package bitcode

import "slices"

// InlineAssembly returns the text of each piece of assembly in a bitcode file: the module's, and the template of each call.
func InlineAssembly(data []byte) ([]string, error) {
	s, err := openFile(data)
	if err != nil {
		return nil, err
	}
	r := assemblyReader{stream: s}
	for s.left() > 64 {
		r.read(s.topLevelBlock(), moduleBlock)
	}
	return r.pieces, s.err
}

type assemblyReader struct {
	*stream
	abbrevs map[uint64][]abbrev
	pieces  []string
}

// read passes over a block unless it is of a wanted kind.
func (r *assemblyReader) read(b block, wanted ...uint64) {
	const moduleAssemblyCode = 4
	if !slices.Contains(wanted, b.id) {
		r.skip(b)
		return
	}
	if b.id == blockInfoBlock {
		r.abbrevs = r.blockInfo(b)
		return
	}
	b.abbrevs = slices.Clip(r.abbrevs[b.id])
	for e := (entry{}); r.next(&b, &e); {
		switch {
		case e.kind == blockEntry && b.id == moduleBlock:
			r.read(e.block, blockInfoBlock, constantsBlock, functionBlock)
		case e.kind == blockEntry && b.id == functionBlock:
			r.read(e.block, constantsBlock)
		case e.kind == blockEntry:
			r.skip(e.block)
		case e.kind == recordEntry && b.id == moduleBlock && e.code == moduleAssemblyCode:
			r.pieces = append(r.pieces, text(e.operands))
		case e.kind == recordEntry && b.id == constantsBlock:
			r.readConstant(e.code, e.operands)
		}
	}
}

// readConstant takes the template from a record that has flags, and then the template after its length.
// The newest form has a type before them.
func (r *assemblyReader) readConstant(code uint64, operands []uint64) {
	var lengthAt int
	switch code {
	case 18, 23, 28:
		lengthAt = 1
	case 30:
		lengthAt = 2
	default:
		return
	}
	if len(operands) <= lengthAt || operands[lengthAt] >= uint64(len(operands)-lengthAt) {
		r.fail("the record of inline assembly is too short")
		return
	}
	r.pieces = append(r.pieces, text(operands[lengthAt+1:][:operands[lengthAt]]))
}
