// Package spec holds the vocabulary of SPIR-V: opcodes, enumerants, the
// operands that each takes, and what a module must declare to use it.
//
// The tables are generated from Khronos' grammar, and constants carry the
// grammar's names. Every caller shares the tables, so they must not be changed.
package spec

import (
	"slices"
	"strconv"
)

//go:generate go run ./internal/gen

// Magic is the first word of every module.
const Magic = 0x07230203

// Version is a version of SPIR-V. Later versions are greater.
type Version uint16

// The versions that the tables describe.
const (
	Version10 Version = 0x100 + iota
	Version11
	Version12
	Version13
	Version14
	Version15
	Version16

	Latest = Version16
	// Never stands for the version of what only an extension provides.
	Never Version = 0xffff
)

// MakeVersion returns the version major.minor.
func MakeVersion(major, minor uint8) Version { return Version(major)<<8 | Version(minor) }

// Major returns the number before the dot.
func (v Version) Major() int { return int(v >> 8) }

// Minor returns the number after the dot.
func (v Version) Minor() int { return int(v & 0xff) }

// String returns "major.minor".
func (v Version) String() string { return strconv.Itoa(v.Major()) + "." + strconv.Itoa(v.Minor()) }

// Availability says when a module may use an instruction or an enumerant.
type Availability struct {
	Since Version // the first version that has it without an extension, or Never
	Until Version // the last version that has it; 0 if it has not been removed

	// The module must declare one of these, if there are any. For a capability,
	// they are instead those that it declares implicitly.
	Capabilities []Capability

	// Any of these provides it in versions before Since.
	Extensions []string
}

// Op is an opcode.
type Op uint16

// Instruction is the grammar of one instruction.
type Instruction struct {
	Name               string
	Class              Class
	HasType, HasResult bool
	Operands           []Operand // those after the type and the result
	Availability
}

// Info returns the grammar of op, or nil if the tables lack it.
func (op Op) Info() *Instruction {
	if int(op) >= len(instructions) {
		return nil
	}
	return instructions[op]
}

// String returns the name of op, such as "OpIAdd".
func (op Op) String() string {
	if info := op.Info(); info != nil {
		return info.Name
	}
	return "opcode " + strconv.Itoa(int(op))
}

// OpNamed is the inverse of [Op.String].
func OpNamed(name string) (op Op, ok bool) {
	i := slices.IndexFunc(instructions[:], func(in *Instruction) bool { return in != nil && in.Name == name })
	return Op(max(i, 0)), i >= 0
}

// Class is a chapter of the specification's list of instructions.
type Class uint8

// Class returns the chapter of op, or ClassOther.
func (op Op) Class() Class {
	if info := op.Info(); info != nil {
		return info.Class
	}
	return ClassOther
}

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool {
	switch op {
	case OpBranch, OpBranchConditional, OpSwitch, OpReturn, OpReturnValue, OpKill, OpUnreachable,
		OpTerminateInvocation, OpIgnoreIntersectionKHR, OpTerminateRayKHR, OpEmitMeshTasksEXT, OpAbortKHR:
		return true
	}
	return false
}
