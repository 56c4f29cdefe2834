package bitcode

// An instruction's shape says which of its record's operands are values, and whether it defines one.
// Each letter is an operand; those after the last letter are not values.
//
//	v  a value     V  a value, and its type if it is defined further on     -  something else
//	*  the letter before it, to the end
type shape struct {
	operands string
	defines  bool
	known    bool
}

const (
	phiCode  = 16
	callCode = 34
)

// shapes are by the FUNC_CODE numbers of llvm/Bitcode/LLVMBitCodes.h. What is missing is either
// older than LLVM 3.7, or has no use on a GPU.
var shapes = [...]shape{
	1:        {"", false, true},     // the number of blocks
	2:        {"Vv", true, true},    // binary operator
	3:        {"V", true, true},     // cast
	6:        {"VV", true, true},    // extractelement
	7:        {"VvV", true, true},   // insertelement
	8:        {"VvV", true, true},   // shufflevector
	10:       {"V", false, true},    // ret
	11:       {"--v", false, true},  // br
	12:       {"-v", false, true},   // switch, whose cases are integers
	15:       {"", false, true},     // unreachable
	phiCode:  {"", true, true},      // has signed numbers
	19:       {"", true, true},      // alloca, whose count is an integer
	20:       {"V", true, true},     // load
	26:       {"V", true, true},     // extractvalue
	27:       {"VV", true, true},    // insertvalue
	28:       {"Vv", true, true},    // comparison
	29:       {"VvV", true, true},   // select
	33:       {"", false, true},     // the same debug location
	callCode: {"Vv*", false, true},  // after a header; defines what its type returns
	35:       {"", false, true},     // debug location
	36:       {"", false, true},     // fence
	38:       {"Vv", true, true},    // atomicrmw, before LLVM 13
	41:       {"V", true, true},     // atomic load
	43:       {"--V*", true, true},  // getelementptr
	44:       {"VV", false, true},   // store
	45:       {"VV", false, true},   // atomic store
	46:       {"VVv", true, true},   // cmpxchg
	55:       {"-V*", false, true},  // operand bundle
	56:       {"V", true, true},     // fneg
	58:       {"V", true, true},     // freeze
	59:       {"VV", true, true},    // atomicrmw
	61:       {"", false, true},     // debug records, which name values through metadata
	62:       {"", false, true},     //
	63:       {"", false, true},     //
	64:       {"---V", false, true}, // but for this one
	65:       {"", false, true},     //
}

// scanBody reports each of the module's values that a function may use. An instruction names a value
// by its distance from the next one to be defined, so all that are defined have to be counted.
func (l *library) scanBody(body block, params int, use func(value uint64)) {
	next := uint64(l.globalCount() + len(l.constants) + params)
	var e entry
	for b := l.enter(body); l.next(b, &e); {
		switch {
		case e.kind == recordEntry:
			if l.scanInstruction(e.code, e.operands, next, use) {
				next++
			}
		case e.kind != blockEntry:
		case e.block.id == constantsBlock:
			l.readConstants(e.block, func(refers []uint64) {
				for _, value := range refers {
					use(value)
				}
				next++
			})
		case e.block.id == metadataBlock:
			l.readMetadata(e.block, use)
		default:
			l.skip(e.block)
		}
	}
}

func (l *library) scanInstruction(code uint64, operands []uint64, next uint64, use func(value uint64)) (defines bool) {
	if code >= uint64(len(shapes)) || !shapes[code].known {
		l.stop(errUnusual)
		return false
	}
	shape := shapes[code]
	switch code {
	case phiCode: // type, then pairs of a value and a block; the lowest bit is a value's sign
		for i := 1; i+1 < len(operands); i += 2 {
			if operands[i]&1 == 0 {
				use(next - operands[i]>>1)
			}
		}
	case callCode: // attributes, convention and flags, perhaps fast-math flags, type
		const hasType, hasFastMath = 1 << 15, 1 << 17
		header := 3
		if len(operands) > 1 && operands[1]&hasFastMath != 0 {
			header++
		}
		if len(operands) <= header || operands[1]&hasType == 0 {
			l.stop(errUnusual)
			return false
		}
		shape.defines, operands = l.typeAt(operands[header-1]).returns, operands[header:]
	}
	for letters := shape.operands; letters != "" && len(operands) > 0; operands = operands[min(1, len(operands)):] {
		letter := letters[0]
		if len(letters) == 1 || letters[1] != '*' {
			letters = letters[1:]
		}
		if letter == '-' {
			continue
		}
		value := uint64(uint32(next - operands[0]))
		use(value)
		if letter == 'V' && value >= next {
			operands = operands[1:]
		}
	}
	return shape.defines
}
