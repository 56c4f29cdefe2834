package spec

import (
	"slices"
	"strconv"
	"strings"
)

// Set is a set of extended instructions, as OpExtInstImport names it.
type Set uint8

// The sets.
const (
	SetUnknown     Set = iota
	SetOpenCL          // OpenCL.std
	SetGLSL            // GLSL.std.450
	SetDebugInfo       // OpenCL.DebugInfo.100
	SetNonSemantic     // any NonSemantic.* set: all operands are ids, and none has an effect
)

// The names under which a module imports SetOpenCL and SetGLSL.
const (
	OpenCLStd = "OpenCL.std"
	GLSLStd   = "GLSL.std.450"
)

// SetNamed returns the set that is imported under a name.
func SetNamed(name string) Set {
	switch {
	case name == OpenCLStd:
		return SetOpenCL
	case name == GLSLStd:
		return SetGLSL
	case name == "OpenCL.DebugInfo.100":
		return SetDebugInfo
	case strings.HasPrefix(name, "NonSemantic."):
		return SetNonSemantic
	}
	return SetUnknown
}

// Extended is the grammar of one extended instruction.
type Extended struct {
	Name     string    // empty in SetNonSemantic
	Operands []Operand // those after the set and the instruction's number
}

var nonSemantic = Extended{Operands: []Operand{{KindIdRef, Repeated}}}

// Instruction returns the grammar of an instruction of s, or nil if the tables lack it.
func (s Set) Instruction(number uint32) *Extended {
	var table []*Extended
	switch s {
	case SetOpenCL:
		table = openCLInstructions[:]
	case SetGLSL:
		table = glslInstructions[:]
	case SetDebugInfo:
		table = debugInfoInstructions[:]
	case SetNonSemantic:
		return &nonSemantic
	}
	if number >= uint32(len(table)) {
		return nil
	}
	return table[number]
}

// GLSLOp is the number of an instruction in GLSL.std.450.
type GLSLOp uint32

// GLSLOpNamed returns the instruction that has a name, such as "FAbs".
func GLSLOpNamed(name string) (op GLSLOp, ok bool) {
	i := slices.IndexFunc(glslInstructions[:], func(in *Extended) bool { return in != nil && in.Name == name })
	return GLSLOp(max(i, 0)), i >= 0
}

// OpenCLOp is the number of an instruction in OpenCL.std.
type OpenCLOp uint32

// String returns the name of op, such as "s_abs".
func (op OpenCLOp) String() string {
	if info := SetOpenCL.Instruction(uint32(op)); info != nil {
		return info.Name
	}
	return OpenCLStd + " instruction " + strconv.FormatUint(uint64(op), 10)
}
