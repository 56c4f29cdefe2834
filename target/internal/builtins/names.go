package builtins

import (
	"strconv"
	"strings"

	"github.com/tricc/tricc/target/internal/mangle"
	"github.com/tricc/tricc/target/internal/numeric"
	"github.com/tricc/tricc/target/spirv/spec"
)

// For returns the function that does the work of an instruction with so many arguments, and their
// class. Where signedness does not matter, the class is Signed.
func For(form Form, code Code, arguments int) (Builtin, Class, bool) {
	for _, rows := range [...][]row{functions[:], legacyAtomics[:], atomics[:], groupFunctions[:], extensionFunctions[:], floatAtomics[:], blocks[:]} {
		for i := range rows {
			for class, own := range rows[i].codes {
				if own == code && rows[i].form == form && rows[i].builtin().Takes(arguments) {
					return rows[i].builtin(), Class(class), true
				}
			}
		}
	}
	if form == Extended {
		b, ok := plainMath(spec.OpenCLOp(code).String())
		return b, Float, ok && b.Takes(arguments)
	}
	return Builtin{}, 0, false
}

// ForVectorMemory returns the function that an instruction on so many lanes stands for. The mode
// counts only if the instruction has one.
func ForVectorMemory(op spec.OpenCLOp, lanes int, mode spec.FPRoundingMode) (Builtin, bool) {
	for _, r := range vectorFunctions {
		switch {
		case r.op != op:
		case !r.rounds:
			return vectorMemory(scalarAlike(r.family, lanes) + lanesSuffix(lanes))
		case int(mode) < len(roundings):
			return vectorMemory(scalarAlike(r.family, lanes) + lanesSuffix(lanes) + "_" + roundings[mode])
		}
	}
	return Builtin{}, false
}

// scalarAlike returns the family that SPIR-V has an instruction for: one half is aligned either way.
func scalarAlike(family string, lanes int) string {
	if lanes == 1 {
		return strings.Replace(family, "a_half", "_half", 1)
	}
	return family
}

func lanesSuffix(lanes int) string {
	if lanes == 1 {
		return ""
	}
	return strconv.Itoa(lanes)
}

// ConversionName returns the name of the function that converts to a format. Without a mode, it
// rounds in the default way.
func ConversionName(to numeric.Format, lanes int, saturate bool, mode ...spec.FPRoundingMode) string {
	name := conversionPrefix + TypeName(to, lanes)
	if saturate {
		name += "_sat"
	}
	if len(mode) > 0 {
		name += "_" + roundings[mode[0]]
	}
	return name
}

// AtomicName returns the full name of an atomic function on so many bits. One of the form Atomic
// is then given its orders and scope.
func (b Builtin) AtomicName(bits int) string {
	switch {
	case b.Form == Atomic:
		return atomicPrefix + b.Name + explicitSuffix
	case bits == 64:
		return wideAtomicPrefix + b.Name
	}
	return atomicPrefix + b.Name
}

// GroupName returns the full name of a function of the form Group, for its Scope and Operation.
func (b Builtin) GroupName() (string, bool) {
	for _, scope := range groupScopes {
		switch {
		case scope.scope != b.Scope:
		case !b.HasOperation():
			return scope.prefix + b.Name, true
		case int(b.Operation) < len(groupOperations):
			return scope.prefix + groupOperations[b.Operation] + b.Name, true
		}
	}
	return "", false
}

// PixelName returns the name of the function that reads or writes pixels of a scalar type, or "".
func PixelName(op spec.Op, pixel mangle.Base) string {
	suffix := "_image"
	switch pixel {
	case mangle.Float:
		suffix += "f"
	case mangle.Half:
		suffix += "h"
	case mangle.Int:
		suffix += "i"
	case mangle.UInt:
		suffix += "ui"
	}
	for i := range functions {
		if r := &functions[i]; r.form == Image && r.codes[Signed] == Code(op) && strings.HasSuffix(r.name, suffix) {
			return r.name
		}
	}
	return ""
}

// CastName returns the name of the function that takes a generic pointer to a storage class, or "".
func CastName(class spec.StorageClass) string {
	switch class {
	case spec.StorageClassCrossWorkgroup:
		return toGlobal
	case spec.StorageClassWorkgroup:
		return toLocal
	case spec.StorageClassFunction:
		return toPrivate
	}
	return ""
}
