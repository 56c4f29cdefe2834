package bitcode

// A shape says which operands of a record are the numbers of other things. Each letter is one operand,
// and those after the last letter are plain numbers.
//
//	v  a value, by its distance from the next one to be defined
//	V  the same, and then its type if it is defined further on
//	s  the same as v, with a sign in its lowest bit
//	m  metadata, by the distance that it would have as a value
//	a  a value, by its own number     o  one more than that, or 0 for none
//	t  a type                         l  one more than a list of attributes, or 0 for none
//	-  a plain number                 *  the letters after this repeat to the end
//
// The tables below go by the codes of llvm/Bitcode/LLVMBitCodes.h. What they lack is older than LLVM 3.8,
// or has no use on a GPU; a slice that needs it is refused.
type shape string

// plain is for a record that refers to nothing, since a table gives "" for a code that it lacks.
const plain shape = "-"

func shapeOf(shapes []shape, code uint64) shape {
	if code < uint64(len(shapes)) {
		return shapes[code]
	}
	return ""
}

var globalShapes = [...]shape{
	variableCode: "t-o---------l",
	functionCode: "t---l-----o--oo", // prologue, prefix, personality
	aliasCode:    "t-a",
}

var typeShapes = [...]shape{
	voidCode: plain, 3: plain, 4: plain, 5: plain, 7: plain, 10: plain, 14: plain, 23: plain, // numbers and labels
	6: plain, 22: plain, 25: plain, metadataTypeCode: plain, structNameCode: plain, // opaque structs, tokens, opaque pointers
	pointerCode: "t",
	11:          "-t", 12: "-t", // arrays and vectors
	18: "-*t", 20: "-*t", functionTypeCode: "-*t",
}

var constantShapes = [...]shape{
	setTypeCode: "t",
	2:           plain, 3: plain, 4: plain, 5: plain, 6: plain, 8: plain, 9: plain, 22: plain, 26: plain, // nothing, numbers and text
	18: plain, 23: plain, 28: plain, 30: "t", // inline assembly
	7:  "*a",               // aggregate
	10: "-aa",              // binary operator
	11: "-ta",              // cast
	12: "t*ta", 20: "t*ta", // getelementptr, before LLVM 19
	13: "aaa",   // select
	17: "taa",   // comparison
	32: "t-*ta", // getelementptr
}

const (
	phiCode    = 16
	callCode   = 34
	bundleCode = 55
)

// instructions say also whether each defines a value.
var instructions = [...]struct {
	shape
	defines bool
}{
	1:          {plain, false},    // the number of blocks
	2:          {"Vv", true},      // binary operator
	3:          {"Vt", true},      // cast
	6:          {"VV", true},      // extractelement
	7:          {"VvV", true},     // insertelement
	8:          {"VvV", true},     // shufflevector
	10:         {"V", false},      // ret
	11:         {"--v", false},    // br
	12:         {"tv-*a-", false}, // switch
	15:         {plain, false},    // unreachable
	phiCode:    {"t*s-", true},    // after any flags are put aside
	19:         {"tta", true},     // alloca
	20:         {"Vt", true},      // load
	26:         {"V", true},       // extractvalue
	27:         {"VV", true},      // insertvalue
	28:         {"Vv", true},      // comparison
	29:         {"VvV", true},     // select
	33:         {plain, false},    // the same debug location
	35:         {plain, false},    // debug location
	36:         {plain, false},    // fence
	38:         {"Vv", true},      // atomicrmw, before LLVM 13
	41:         {"Vt", true},      // atomic load
	43:         {"-t*V", true},    // getelementptr
	44:         {"VV", false},     // store
	45:         {"VV", false},     // atomic store
	46:         {"VVv", true},     // cmpxchg
	bundleCode: {"-*V", false},
	56:         {"V", true},     // fneg
	58:         {"V", true},     // freeze
	59:         {"VV", true},    // atomicrmw
	61:         {plain, false},  // debug records, which name values through metadata
	62:         {plain, false},  //
	63:         {plain, false},  //
	64:         {"---V", false}, // but for this one
	65:         {plain, false},  //
}
