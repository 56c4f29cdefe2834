// Package builtins pairs the built-in functions of OpenCL C with the instructions of SPIR-V.
// The writer looks a row up by name, and the reader by instruction.
package builtins

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv/spec"
)

// A Form says how a call's arguments become an instruction's operands.
type Form uint8

// The forms, with what the Code of each one holds.
const (
	Extended     Form = iota + 1 // an OpenCLOp, on the arguments as they are
	VectorMemory                 // an OpenCLOp, with a width or a rounding mode from the name
	Printf                       // an OpenCLOp
	Variable                     // a BuiltIn, indexed by the argument if there is one
	Relation                     // an Op that gives Booleans, which OpenCL C has as integers
	SignTest                     // an Op, on the sign bits of the lanes
	Dot                          // an Op
	Conversion                   // nothing: the types and the name give the operation
	Barrier                      // the Scope of execution
	Fence                        // nothing
	LegacyAtomic                 // an Op, relaxed
	Atomic                       // an Op, with orders and a scope if the name ends in _explicit
	Group                        // an Op
	AsyncCopy                    // an Op
	Image                        // an Op
	ImageSize                    // the component wanted, or AllSizes or Layers
	Sampler                      // nothing
	AddressSpace                 // an Op
	SpecConstant                 // nothing
	NonUniform                   // an Op, for the work-items of a sub-group that make the call
	IntelShuffle                 // an Op
	IntelBlock                   // an Op
	IntegerDot                   // an Op, which takes a signed factor before an unsigned one
	BitField                     // an Op
	Clock                        // the Scope of the counter
	Untranslated                 // nothing: Name is that of the construct
)

// IsCollective reports the functions in which work-items meet.
func (f Form) IsCollective() bool {
	return slices.Contains([]Form{Barrier, AsyncCopy, Group, NonUniform, IntelShuffle, IntelBlock}, f)
}

// The codes of ImageSize that are not a component.
const (
	AllSizes Code = 3 + iota
	Layers
)

// A Code is the number of an instruction or an enumerant, as its [Form] says.
type Code uint32

// A Class is the kind of number that a call works on.
type Class uint8

// The classes.
const (
	Signed Class = iota
	Unsigned
	Float
	classes
)

// none stands for a class that a function does not take.
const none = ^Code(0)

// A Builtin is one function, with all its overloads.
type Builtin struct {
	Name string
	Form Form
	// Params has a letter for each parameter; those after "|" may be left out, and "*" stands for any more.
	//
	//	x  a number of the call's class   X  a pointer to one   C  a pointer to a constant one
	//	s  a signed integer               S  a pointer to one   p  any pointer
	//	u  an unsigned integer            h  an image, a sampler or an event
	Params string
	codes  [classes]Code

	// Scope and Operation belong to the form Group, and the second also to NonUniform.
	Scope     spec.Scope
	Operation spec.GroupOperation
	// Signs says which factors of the form IntegerDot are signed.
	Signs [2]bool
	// Lanes, Rounding, Saturate and To are what a family's name states, as in convert_int4_sat_rte.
	Lanes    int
	Rounding string
	Saturate bool
	To       numeric.Format
}

// find returns the built-in function of a name, without its mangling.
func find(name string) (Builtin, bool) {
	for _, lookUpIn := range [...]func(string) (Builtin, bool){inTable, plainMath, conversion, vectorMemory, atomic, group, untranslated} {
		if b, ok := lookUpIn(name); ok {
			return b, true
		}
	}
	return Builtin{}, false
}

func lookUp(rows []row, name string) (Builtin, bool) {
	for i := range rows {
		if rows[i].name == name {
			return rows[i].builtin(), true
		}
	}
	return Builtin{}, false
}

func inTable(name string) (Builtin, bool) { return lookUp(functions[:], name) }

// plainMath finds the functions on floats that OpenCL.std has under their own names.
func plainMath(name string) (Builtin, bool) {
	for op := spec.OpenCLAcos; op <= spec.OpenCLFastNormalize; op++ {
		if info := spec.SetOpenCL.Instruction(uint32(op)); info != nil && info.Name == name && !isRenamed(op) {
			return row{name, Extended, strings.Repeat("x", len(info.Operands)), codes{none, none, Code(op)}}.builtin(), true
		}
	}
	return Builtin{}, false
}

func isRenamed(op spec.OpenCLOp) bool {
	return op == spec.OpenCLFclamp || op == spec.OpenCLFmaxCommon || op == spec.OpenCLFminCommon
}

// cutSuffixes takes the width, saturation and rounding off a name, in the order in which OpenCL puts them.
func (b *Builtin) cutSuffixes(name string) string {
	for _, mode := range roundings {
		if rest, ok := strings.CutSuffix(name, "_"+mode); ok {
			name, b.Rounding = rest, mode
			break
		}
	}
	name, b.Saturate = strings.CutSuffix(name, "_sat")
	b.Lanes = 1
	for _, lanes := range [...]int{16, 8, 4, 3, 2} {
		if rest, ok := strings.CutSuffix(name, strconv.Itoa(lanes)); ok {
			b.Lanes = lanes
			return rest
		}
	}
	return name
}

// roundings are in the order of spec.FPRoundingMode.
var roundings = [...]string{"rte", "rtz", "rtp", "rtn"}

// RoundingMode returns the mode that the name asks for, if any.
func (b Builtin) RoundingMode() (spec.FPRoundingMode, bool) {
	mode := slices.Index(roundings[:], b.Rounding)
	return spec.FPRoundingMode(max(mode, 0)), mode >= 0
}

// ConversionFrom returns what a function of the form Conversion does to a format.
func (b Builtin) ConversionFrom(from numeric.Format) numeric.Conversion {
	rounding := numeric.Rounding(1 + slices.Index(roundings[:], b.Rounding)) // the default, and then the same order
	return numeric.Conversion{From: from, To: b.To, Rounding: rounding, Saturate: b.Saturate}
}

func conversion(name string) (Builtin, bool) {
	rest, ok := strings.CutPrefix(name, conversionPrefix)
	if !ok {
		return Builtin{}, false
	}
	b := Builtin{Name: name, Form: Conversion, Params: "x"}
	var isType bool
	b.To, _, isType = ParseTypeName(b.cutSuffixes(rest))
	return b, isType
}

func vectorMemory(name string) (Builtin, bool) {
	b := Builtin{Name: name, Form: VectorMemory}
	family := b.cutSuffixes(name)
	family = scalarAlike(family, b.Lanes)
	for _, r := range vectorFunctions {
		if r.family == family && r.vector == (b.Lanes > 1) && r.rounds == (b.Rounding != "") && !b.Saturate {
			b.Params, b.codes = r.params, codes{Code(r.op), Code(r.op), Code(r.op)}
			return b, true
		}
	}
	return Builtin{}, false
}

func atomic(name string) (Builtin, bool) {
	if rest, ok := strings.CutPrefix(name, wideAtomicPrefix); ok {
		return lookUp(legacyAtomics[:], rest)
	}
	rest, ok := strings.CutPrefix(name, atomicPrefix)
	if !ok {
		return Builtin{}, false
	}
	if b, ok := lookUp(legacyAtomics[:], rest); ok {
		return b, true
	}
	return lookUp(atomics[:], strings.TrimSuffix(rest, explicitSuffix))
}

func group(name string) (Builtin, bool) {
	for _, scope := range groupScopes {
		rest, ok := strings.CutPrefix(name, scope.prefix)
		if !ok {
			continue
		}
		operation, hasOperation := spec.GroupOperation(0), false
		for value, prefix := range groupOperations {
			if after, ok := strings.CutPrefix(rest, prefix); ok {
				rest, operation, hasOperation = after, spec.GroupOperation(value), true
				break
			}
		}
		b, ok := lookUp(groupFunctions[:], rest)
		b.Scope, b.Operation = scope.scope, operation
		return b, ok && hasOperation == b.HasOperation()
	}
	return Builtin{}, false
}

// HasOperation reports a function of the form Group that reduces or scans.
func (b Builtin) HasOperation() bool { return b.Params == "x" }

func untranslated(name string) (Builtin, bool) {
	for _, construct := range untranslatedConstructs {
		for _, prefix := range construct.prefixes {
			if strings.HasPrefix(name, prefix) {
				return Builtin{Name: construct.name, Form: Untranslated, Params: "*"}, true
			}
		}
	}
	return Builtin{}, false
}
